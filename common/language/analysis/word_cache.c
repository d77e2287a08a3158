#include "common/language/analysis/word_cache.h"

#include "common/base/bytemask.h"
#include "common/base/hash.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/spanish/sound.h"

enum { BLOCK_SLACK = 256, MAX_READINGS = 10 };

/* Classes that a word may take in a sentence though the dictionary does not list them. */
static const unsigned CONVERSIONS[NCLASSES] = {
    [CLASS_ADJ] = CLASS(NOUN),
    [CLASS_DET] = CLASS(PRON) | CLASS(ADJ),
    [CLASS_SCONJ] = CLASS(ADV) | CLASS(PRON),
};

/* A word being put together. */
struct draft {
    char text[UINT8_MAX];
    size_t len;
    struct reading readings[MAX_READINGS];
    size_t nreadings;
    unsigned classes;
};

static void add_block(struct word_cache *cache)
{
    RESERVE(cache->blocks, cache->blocks_capacity, cache->nblocks + 1);
    cache->blocks[cache->nblocks++] = allocate_aligned(WORD_BLOCK_SIZE, 1);
    cache->used = WORD_ALIGNMENT;
}

static uint32_t take_place(struct word_cache *cache, size_t size)
{
    size = (size + WORD_ALIGNMENT - 1) / WORD_ALIGNMENT * WORD_ALIGNMENT;
    if (cache->used + size + BLOCK_SLACK > WORD_BLOCK_SIZE)
        add_block(cache);
    cache->used += size;
    return ((cache->nblocks - 1) * WORD_BLOCK_SIZE + cache->used - size) / WORD_ALIGNMENT;
}

void *word_cache_allocate(struct word_cache *cache, size_t size)
{
    return word_at(cache, take_place(cache, size));
}

/* Forms and lemmas are mostly the spelling, or its start, so they share its bytes. */
static bool place_text(struct draft *draft, struct span text, uint8_t *at, uint8_t *len)
{
    size_t start = 0;

    while (start + text.len <= draft->len
           && (draft->text[start] != text.data[0]
               || memcmp(draft->text + start, text.data, text.len) != 0))
        start++;
    if (start + text.len > draft->len) {
        if (draft->len + text.len > sizeof draft->text)
            return false;
        start = draft->len;
        memcpy(draft->text + start, text.data, text.len);
        draft->len += text.len;
    }
    *at = start;
    *len = text.len;
    return true;
}

/* Only verbs keep several readings in one class: context can choose among those. */
static void add_reading(struct draft *draft, struct span form, struct span lemma,
                        struct morphology morphology)
{
    struct reading *reading = &draft->readings[draft->nreadings];

    if (draft->nreadings == MAX_READINGS || has_class(morphology, draft->classes & ~VERBS))
        return;
    *reading = (struct reading){.morphology = morphology};
    if (place_text(draft, form, &reading->form_at, &reading->form_len)
        && place_text(draft, lemma, &reading->lemma_at, &reading->lemma_len)) {
        draft->nreadings++;
        draft->classes |= 1U << morphology.class;
    }
}

static void add_conversions(struct draft *draft, const struct analysis *analysis, unsigned classes)
{
    struct morphology morphology = analysis->morphology;
    struct spelling lemma = analysis->lemma;

    if (morphology.tense == PARTICIPLE && morphology.class == CLASS_VERB) {
        struct spelling singular = singular_of(spelling_span(&analysis->form), morphology);

        lemma = spelling_reended(spelling_span(&singular), 1, "o");
        classes |= CLASS(ADJ) | CLASS(NOUN);
    }
    morphology.tense = NO_TENSE;
    for (classes &= ~draft->classes; classes != 0; classes &= classes - 1) {
        morphology.class = __builtin_ctz(classes);
        add_reading(draft, spelling_span(&analysis->form), spelling_span(&lemma), morphology);
    }
}

/* Returns the classes that the word may have in lower case. */
static unsigned draft_word(struct draft *draft, const struct resolution *resolution,
                           struct word_clues *clues)
{
    const struct analyses *analyses = &resolution->analyses;
    const struct analysis *first = &analyses->items[0];
    unsigned profile = 0;

    for (const struct analysis *at = first; at < first + analyses->count; at++) {
        struct morphology morphology = at->morphology;

        add_reading(draft, spelling_span(&at->form), spelling_span(&at->lemma), morphology);
        profile |= 1U << morphology.class;
        if (morphology.tense != NO_TENSE)
            profile |= 1U << (NCLASSES + (morphology.tense < PRESENT ? morphology.tense : 0));
    }
    for (const struct analysis *at = first; at < first + analyses->count; at++) {
        bool guessed_noun = at->morphology.rare && at->morphology.class == CLASS_NOUN;

        add_conversions(draft, at, guessed_noun ? CLASS(ADJ) : CONVERSIONS[at->morphology.class]);
    }
    unsigned classes =
        draft->classes == CLASS(PROPN) ? draft->classes : draft->classes & ~CLASS(PROPN);

    add_reading(draft, spelling_span(&first->form), spelling_span(&first->form),
                (struct morphology){.class = CLASS_PROPN});
    clues->profile = (uint32_t)hash_mix(
        profile, 2 * first->morphology.rare + ((resolution->quirks & QUIRK_UNKNOWN) != 0));
    /* Which verb it is, auxiliary or not, is settled after tagging. */
    return (classes & CLASS(AUX)) != 0 ? classes & ~CLASS(VERB) : classes;
}

static unsigned draft_other(struct draft *draft, struct span spelling, enum token_kind kind,
                            struct word_clues *clues)
{
    static const enum word_class class_of[] = {
        [TOKEN_NUMBER] = CLASS_NUM,     [TOKEN_MENTION] = CLASS_MENTION,
        [TOKEN_LINK] = CLASS_LINK,      [TOKEN_EMOJI] = CLASS_EMOJI,
        [TOKEN_EMOTICON] = CLASS_EMOJI, [TOKEN_PUNCTUATION] = CLASS_PUNCT,
        [TOKEN_SYMBOL] = CLASS_SYM};

    struct span lemma = kind == TOKEN_NUMBER ? SPAN("<number>") : spelling;

    add_reading(draft, count_digits(spelling) < PRIVATE_DIGITS ? spelling : lemma, lemma,
                (struct morphology){.class = class_of[kind]});
    clues->profile = (uint32_t)hash_mix(draft->classes, 0);
    return draft->classes;
}

/* Returns its place. */
static uint32_t make_word(struct word_cache *cache, const struct word_key *key)
{
    struct span spelling = spelling_span(&key->spelling);
    enum token_kind kind = key->kind;
    struct word head = {.kind = kind, .literal = key->literal, .spelling_len = spelling.len};
    struct draft draft;

    draft.len = spelling.len;
    draft.nreadings = draft.classes = 0;
    memcpy(draft.text, spelling.data, spelling.len);
    if (kind == TOKEN_WORD || kind == TOKEN_HASHTAG) {
        struct resolution resolution;

        resolve_word(&cache->resolver, spelling, key->literal, &resolution);
        head.classes = draft_word(&draft, &resolution, &head.clues);
        head.hints = resolution.hints;
        head.cuts = resolution.cuts;
        /* Hashtags are run together and unaccented by custom. */
        head.quirks = resolution.quirks
            & (kind == TOKEN_HASHTAG ? ~(QUIRK_ACCENT | QUIRK_JOINED | QUIRK_UNKNOWN) : ~0);
    } else {
        head.classes = draft_other(&draft, spelling, kind, &head.clues);
        head.hints = kind == TOKEN_NUMBER ? HINT_FIGURE : 0;
    }
    struct span form = kind == TOKEN_NUMBER
        ? spelling
        : (struct span){draft.text + draft.readings[0].form_at, draft.readings[0].form_len};

    head.clues.form = (uint32_t)hash_span(kind == TOKEN_NUMBER ? SPAN("0") : form);
    head.clues.ending = (uint32_t)hash_span(span_after(form, form.len > 3 ? form.len - 3 : 0));
    head.letters = utf8_length(form);
    head.syllables = count_syllables(form);
    head.nreadings = draft.nreadings;

    uint32_t place = take_place(cache, offsetof(struct word, text) + draft.len);
    struct word *word = word_at(cache, place);

    head.readings = word_cache_allocate(cache, draft.nreadings * sizeof *head.readings);
    memcpy(head.readings, draft.readings, draft.nreadings * sizeof *head.readings);
    memcpy(word, &head, offsetof(struct word, text));
    memcpy(word->text, draft.text, draft.len);
    return place;
}

static bool has_key(const struct word *word, const struct word_key *key)
{
    if (word->kind != key->kind || word->literal != key->literal
        || word->spelling_len != key->spelling.len)
        return false;
    if (word->spelling_len > sizeof(byte_vector))
        return span_equal(word_spelling(word), spelling_span(&key->spelling));
    uint64_t differing =
        byte_vector_bits(byte_vector_load(word->text) != byte_vector_load(key->spelling.text));

    return (differing & ((1U << word->spelling_len) - 1)) == 0;
}

/* Kept out of line, so that finding a known word needs no stack frame. */
__attribute__((noinline)) static struct word *
add_word(struct word_cache *cache, const struct word_key *key, struct slot *slot)
{
    uint32_t place = make_word(cache, key);

    *slot = (struct slot){key->hash, place};
    slots_reserve(&cache->slots, ++cache->count);
    return word_at(cache, place);
}

struct word *word_cache_find(struct word_cache *cache, const struct word_key *key)
{
    for (struct slot *slot = slots_first(&cache->slots, key->hash);;
         slot = slots_next(&cache->slots, slot)) {
        if (slot->value == 0)
            return add_word(cache, key, slot);
        if (slot->hash == key->hash && has_key(word_at(cache, slot->value), key))
            return word_at(cache, slot->value);
    }
}

static void forget_words(struct word_cache *cache)
{
    while (cache->nblocks > 0)
        free(cache->blocks[--cache->nblocks]);
    free(cache->blocks);
    free(cache->slots.items);
    *cache = (struct word_cache){.resolver = cache->resolver, .budget = cache->budget};
}

void word_cache_trim(struct word_cache *cache)
{
    if (cache->nblocks > cache->budget)
        forget_words(cache);
    if (cache->nblocks == 0) {
        slots_reserve(&cache->slots, 0);
        add_block(cache);
    }
}

void word_cache_free(struct word_cache *cache)
{
    forget_words(cache);
    disguises_free(cache->resolver.disguises);
}
