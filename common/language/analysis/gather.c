/* From tokens to terms. They are one to one, except where knowing Spanish says otherwise. */
#include "common/base/hash.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/analysis/parse.h"

enum { MOST_PIECES = 16, LONGEST_SHORTCODE = 6 /* in tokens */ };

static struct reading blank_reading = {.morphology = {.class = CLASS_PUNCT}};
static struct word blank_word = {.readings = &blank_reading, .kind = TOKEN_PUNCTUATION};

static const struct term BOUNDARY = {
    .typed = {"", 0},
    .word = &blank_word,
    .reading = &blank_reading,
    .morphology = {.class = CLASS_PUNCT},
    .kind = TOKEN_PUNCTUATION,
    .opens_sentence = true,
};

/* Terms are looked up in batches, which memory serves faster than one by one. */
struct gatherer {
    struct analyser *analyser;
    struct word_key keys[32];
    size_t nkeys;
    unsigned hints; /* of all the words */
};

/* The repairs that may be mistaken. */
#define GUESSES (QUIRK_VOWELS | QUIRK_CONFUSIONS | QUIRK_STRETCHED | QUIRK_SLIP)

static bool is_meant_as_typed(const struct term *term)
{
    const struct word *word = term->word;
    struct typing typing = term->typing;

    /* "TNT" is initials and "3 pts" a score; elsewhere they would be rude words. */
    if ((word->quirks & QUIRK_VOWELS) != 0 && word->spelling_len <= 3)
        return (typing.capitals > 1 && term[-1].typing.capitals <= 1)
            || term[-1].kind == TOKEN_NUMBER;
    /* A capital inside a sentence marks a name, "Jeff Bezos", unless the likeness is too close for
     * chance. */
    if (typing.capitals != 1 || !typing.opens_with_capital || term->kind != TOKEN_WORD
        || term[-1].kind != TOKEN_WORD || term->opens_sentence)
        return false;
    if (word->cuts != 0)
        return word->spelling_len < 12;
    return (word->quirks & QUIRK_RUDE) == 0
        || ((word->quirks & QUIRK_SLIP) != 0 && word->spelling_len < 7);
}

static void look_up_batch(struct gatherer *gatherer)
{
    struct word_cache *cache = &gatherer->analyser->cache;
    struct term *term =
        gatherer->analyser->room + 1 + gatherer->analyser->post.count - gatherer->nkeys;

    for (size_t i = 0; i < gatherer->nkeys; i++)
        word_cache_prefetch_word(cache, &gatherer->keys[i]);
    for (struct word_key *key = gatherer->keys; key < gatherer->keys + gatherer->nkeys;
         key++, term++) {
        term->word = word_cache_find(cache, key);
        if (((term->word->quirks & GUESSES) != 0 || term->word->cuts != 0)
            && is_meant_as_typed(term)) {
            key->literal = true;
            term->word = word_cache_find(cache, key);
        }
        term->reading = term->word->readings;
        term->quirks |= term->word->quirks;
        gatherer->hints |= term->word->hints;
    }
    gatherer->nkeys = 0;
}

/* With no branch on the length of any ordinary word. */
ALWAYS_INLINE uint32_t hash_spelling(const struct spelling *spelling)
{
    static const char ones[32] = "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";

    if (spelling->len > 16)
        return (uint32_t)hash_span(spelling_span(spelling));
    const char *mask = ones + 16 - spelling->len;

    return (uint32_t)hash_mix(load_u64(spelling->text) & load_u64(mask),
                              load_u64(spelling->text + 8) & load_u64(mask + 8));
}

ALWAYS_INLINE struct term *add_term(struct gatherer *gatherer, const struct token *token)
{
    struct analyser *analyser = gatherer->analyser;

    if (gatherer->nkeys == COUNT_OF(gatherer->keys))
        look_up_batch(gatherer);
    RESERVE(analyser->room, analyser->capacity, analyser->post.count + 3);
    struct term *term = &analyser->room[++analyser->post.count];
    struct word_key *key = &gatherer->keys[gatherer->nkeys++];
    struct typing typing;

    if (token->kind != TOKEN_WORD || !spell_ascii_word(token->text, &key->spelling, &typing))
        typing = spelling_of_token(token, &key->spelling);
    key->hash = hash_spelling(&key->spelling);
    key->kind = token->kind;
    key->literal = false;
    word_cache_prefetch_slot(&analyser->cache, key);
    *term = (struct term){
        .typed = token->text,
        .quirks =
            typing.has_look_alikes * QUIRK_LOOK_ALIKES | typing.has_invisibles * QUIRK_INVISIBLES,
        .typing = typing,
        .kind = token->kind,
        .opens_sentence = token->starts_line,
    };
    return term;
}

struct term *append_term(struct analyser *analyser, const struct token *token)
{
    struct gatherer gatherer = {.analyser = analyser};
    struct term *term = add_term(&gatherer, token);

    look_up_batch(&gatherer);
    return term;
}

/* Latin-1's capitals follow the byte 0xC3 with one below 0xA0. */
static bool starts_capital(const char *at)
{
    return (*at >= 'A' && *at <= 'Z') || (*at == '\xC3' && (unsigned char)at[1] < 0xA0);
}

static bool follows_small(const char *at)
{
    return (at[-1] >= 'a' && at[-1] <= 'z') || ((at[-1] & 0x80) != 0 && !starts_capital(at - 2));
}

/* #FueraPendejo is two words; the first keeps the sign, and so counts as the hashtag. */
static void add_hashtag(struct gatherer *gatherer, const struct token *hashtag)
{
    struct token piece = *hashtag;
    const char *end = span_end(hashtag->text);

    for (const char *at = piece.text.data + 2; at < end; at++) {
        if (starts_capital(at) && follows_small(at)) {
            piece.text = span_between(piece.text.data, at);
            add_term(gatherer, &piece);
            piece = (struct token){.text.data = at, .kind = TOKEN_WORD};
        }
    }
    piece.text = span_between(piece.text.data, end);
    add_term(gatherer, &piece);
}

static bool is_one_character(const struct token *token)
{
    return token->text.len <= 4
        && utf8_decode(token->text.data, span_end(token->text)).len == token->text.len;
}

static bool is_letter(const struct token *token)
{
    return is_one_character(token)
        && (token->kind == TOKEN_WORD || token->kind == TOKEN_NUMBER || span_is(token->text, "@"));
}

static bool is_separator(const struct token *token)
{
    return token->kind >= TOKEN_PUNCTUATION && is_one_character(token)
        && !span_is(token->text, "@");
}

static bool touches_next(const struct token *token)
{
    return span_end(token->text) == token[1].text.data;
}

/* The piece of a scattered word that follows `piece`, or NULL. Letters may stand apart
 * ("p u t o", "p. u. t. o"); longer pieces must be glued to their separator ("pen.dejo"). */
static const struct token *next_piece(const struct token *piece, const struct token *end)
{
    if (end - piece > 1 && is_letter(piece) && is_letter(piece + 1))
        return piece + 1;
    if (end - piece < 3 || !is_separator(piece + 1))
        return NULL;
    if (is_letter(piece) && is_letter(piece + 2))
        return piece + 2;
    /* After a whole word, a full stop is just a missing space: "madre.es". */
    bool joins = span_is(piece[1].text, "-") || span_is(piece[1].text, "_")
        || (span_is(piece[1].text, ".") && piece->text.len <= 3);

    return joins && piece->kind == TOKEN_WORD && piece[2].kind == TOKEN_WORD && touches_next(piece)
            && touches_next(piece + 1)
        ? piece + 2
        : NULL;
}

/* No word has three of a letter in a row. */
static bool ends_in_triple(struct span word)
{
    const char *end = span_end(word);

    return word.len >= 3 && end[-1] == end[-2] && end[-1] == end[-3];
}

struct scattered {
    struct spelling joined;
    const struct token *last;
};

/* The longest word spelt by pieces from `first` on; last is NULL if there is none. */
static struct scattered find_scattered(struct resolver *resolver, const struct token *first,
                                       const struct token *end)
{
    struct scattered best = {.last = NULL};
    struct spelling joined = spelling_from(first->text);
    bool only_letters = is_letter(first), has_letter = first->kind == TOKEN_WORD;
    const struct token *piece = first;

    for (size_t pieces = 2; pieces <= MOST_PIECES && (piece = next_piece(piece, end)) != NULL;
         pieces++) {
        struct spelling spelling;

        spelling_append(&joined, piece->text);
        only_letters &= is_letter(piece);
        has_letter |= piece->kind == TOKEN_WORD;
        if (ends_in_triple(spelling_span(&joined)))
            break;
        /* Figures alone stay figures, though "4 5 0" could be read as letters. */
        if (!has_letter || joined.len < (only_letters ? 3 : 4))
            continue;
        spelling_of_token(&(struct token){.text = spelling_span(&joined)}, &spelling);
        enum familiarity familiarity = resolver_glance(resolver, spelling_span(&spelling));

        if (familiarity == RUDE_WORD || (familiarity == FAMILIAR && only_letters && pieces > 3))
            best = (struct scattered){joined, piece};
    }
    return best;
}

/* Rules out nearly every token, with no branch to predict. */
static bool may_be_scattered(const struct token *token)
{
    bool all_short = (token[0].text.len <= 2) & (token[1].text.len <= 2) & (token[2].text.len <= 2);

    return all_short | (span_end(token->text) + 1 == token[2].text.data);
}

/* Chat exports write an emote as :risa: or :cara_feliz:. Returns its last token, or NULL. A loaded
 * word stays a word, or colons would hide any insult. */
static const struct token *shortcode_end(struct resolver *resolver, const struct token *colon,
                                         const struct token *end)
{
    if (end - colon < 3 || colon->text.len > 1 || colon[1].kind != TOKEN_WORD)
        return NULL;
    for (const struct token *token = colon + 1;
         token < end && token - colon <= LONGEST_SHORTCODE && touches_next(token - 1); token++) {
        struct spelling spelling;

        if (span_is(token->text, ":"))
            return token + 1 < end && touches_next(token) && token[1].kind <= TOKEN_NUMBER ? NULL
                                                                                           : token;
        if (token->kind == TOKEN_WORD) {
            spelling_of_token(token, &spelling);
            if (resolver_suspects(resolver, spelling_span(&spelling)))
                return NULL;
        } else if (token->kind != TOKEN_NUMBER && !span_is(token->text, "_")
                   && !span_is(token->text, "-") && !span_is(token->text, "::")) {
            return NULL;
        }
    }
    return NULL;
}

static const struct token *add_shortcode(struct gatherer *gatherer, const struct token *colon,
                                         const struct token *end)
{
    const struct token *last = shortcode_end(&gatherer->analyser->cache.resolver, colon, end);

    if (last == NULL) {
        add_term(gatherer, colon);
        return colon;
    }
    struct token emote = {SPAN(EMOTE_STAND_IN), TOKEN_EMOJI, colon->starts_line};

    add_term(gatherer, &emote)->typed = span_between(colon->text.data, span_end(last->text));
    return last;
}

/* Adds the term that starts at `token`, and returns its last token. */
ALWAYS_INLINE const struct token *add_next(struct gatherer *gatherer, const struct token *token,
                                           const struct token *end)
{
    if (token->kind == TOKEN_HASHTAG) {
        add_hashtag(gatherer, token);
        return token;
    }
    if (token->text.data[0] == ':')
        return add_shortcode(gatherer, token, end);
    if (end - token > 2 && may_be_scattered(token) && next_piece(token, end) != NULL) {
        struct scattered found = find_scattered(&gatherer->analyser->cache.resolver, token, end);

        if (found.last != NULL) {
            struct token whole = {spelling_span(&found.joined), TOKEN_WORD, token->starts_line};
            struct term *term = add_term(gatherer, &whole);

            term->typed = span_between(token->text.data, span_end(found.last->text));
            term->quirks |= QUIRK_SPACED;
            gatherer->analyser->post.has_gaps = true;
            return found.last;
        }
    }
    add_term(gatherer, token);
    return token;
}

static bool is_initial(const struct term *term)
{
    return term->kind == TOKEN_WORD && term->word->spelling_len == 1;
}

/* "Dr. Pérez", "EE. UU. anunció", "J. Ruiz", "3 p. m. en punto"; but "en EE. UU. Luego". */
static bool only_abbreviates(const struct term *mark)
{
    const struct term *word = mark - 1, *next = mark + 1;

    if (((word->word->hints & HINT_ABBREVIATION) == 0 && !is_initial(word))
        || !span_is(mark->typed, ".") || !term_is_word(next))
        return false;
    struct morphology first = next->word->readings[0].morphology;
    bool opens_like_sentence = next->typing.opens_with_capital && next->typing.has_small_letters
        && !first.rare && !has_class(first, NOMINALS);

    return is_initial(next)
        || (!opens_like_sentence
            && (!is_initial(word) || word->typing.opens_with_capital
                || span_is(word[-1].typed, ".")));
}

/* A sentence keeps the marks, emoji, mentions and links that trail it. */
static void mark_sentences(struct parse *post)
{
    bool ended = true;

    for (struct term *term = post->terms; term < post->terms + post->count; term++) {
        if (term_is_word(term)) {
            term->opens_sentence |= ended;
            ended = false;
            continue;
        }
        bool trails =
            !span_starts(term->typed, "¿") && !span_starts(term->typed, "¡") && term > post->terms;

        term->opens_sentence |= ended && !trails;
        ended = (ended && !term->opens_sentence)
            || (term_ends_sentence(term) && !only_abbreviates(term));
    }
}

VECTORISED static void add_terms(struct gatherer *gatherer, const struct tokens *tokens)
{
    for (size_t i = 0; i < tokens->count; i++)
        i = (size_t)(add_next(gatherer, &tokens->items[i], tokens->items + tokens->count)
                     - tokens->items);
    look_up_batch(gatherer);
}

static void close_terms(struct analyser *analyser)
{
    analyser->post.terms = analyser->room + 1;
    analyser->post.terms[analyser->post.count] = BOUNDARY;
}

void gather_terms(struct analyser *analyser, struct span text)
{
    struct parse *post = &analyser->post;
    struct gatherer gatherer;

    gatherer.analyser = analyser;
    gatherer.nkeys = gatherer.hints = 0;
    tokenize(text, &analyser->tokens);
    RESERVE(analyser->room, analyser->capacity, analyser->tokens.count + 2);
    *post = (struct parse){.text = text, .serial = post->serial % UINT32_MAX + 1};
    analyser->room[0] = BOUNDARY;
    add_terms(&gatherer, &analyser->tokens);
    close_terms(analyser);
    if ((gatherer.hints & ~HINT_ABBREVIATION) != 0) {
        regroup_terms(analyser);
        close_terms(analyser);
    }
    mark_sentences(post);
}
