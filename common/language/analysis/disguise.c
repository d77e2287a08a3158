#include "common/language/analysis/disguise.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/spanish/sound.h"

#define NO_FORM UINT32_MAX

/* Forms that share a key, chained from the last one added. */
struct index {
    struct names keys;
    uint32_t *last;
    size_t capacity;
};

struct rude_form {
    uint32_t rank; /* higher is likelier */
    uint32_t same_consonants, same_sound, same_initial;
};

struct disguises {
    struct names plain; /* unaccented */
    struct rude_form *forms;
    size_t capacity;
    struct index by_consonants, by_sound, by_initial;
};

/* Enough of each paradigm to cover the forms in which people swear. */
static const struct {
    const char *ending;
    const char *others;
} PARADIGMS[] = {
    {"gar", "ga gas gan gue gues guen go gado gada gados gadas gando gate garte gaste"},
    {"ar", "a as an e es en o ado ada ados adas ando ate arte aste"},
    {"er", "e es en a as an o ido ida idos idas ete erte"},
    {"on", "ona ones onas"},
    {"o", "a os as"},
    {"a", "as"},
    {"e", "es"},
    {"l", "les"},
    {"r", "res ra ras"},
};

static struct spelling consonants_of(struct span plain)
{
    struct spelling consonants = {.len = 0};

    for (size_t i = 0; i < plain.len; i++)
        if (!is_plain_vowel(plain.data[i]))
            consonants.text[consonants.len++] = plain.data[i];
    return consonants;
}

/* Returns the form that was last under the key until now. */
static uint32_t index_add(struct index *index, struct spelling key, uint32_t form)
{
    uint32_t count = index->keys.count;
    uint32_t at = names_add(&index->keys, spelling_span(&key));

    RESERVE(index->last, index->capacity, (size_t)count + 1);
    uint32_t previous = at < count ? index->last[at] : NO_FORM;

    index->last[at] = form;
    return previous;
}

static uint32_t index_find(const struct index *index, struct spelling key)
{
    uint32_t at = names_find(&index->keys, spelling_span(&key));

    return at != NAME_MISSING ? index->last[at] : NO_FORM;
}

static struct spelling initial_of(struct span plain)
{
    return spelling_from((struct span){plain.data, plain.len > 0});
}

static void add_form(struct disguises *disguises, struct span plain, uint32_t rank)
{
    uint32_t count = disguises->plain.count;
    uint32_t form = names_add(&disguises->plain, plain);

    if (form == count) {
        RESERVE(disguises->forms, disguises->capacity, (size_t)count + 1);
        disguises->forms[form] = (struct rude_form){
            .same_consonants = index_add(&disguises->by_consonants, consonants_of(plain), form),
            .same_sound = index_add(&disguises->by_sound, sound_of(plain), form),
            .same_initial = index_add(&disguises->by_initial, initial_of(plain), form),
        };
    }
    if (disguises->forms[form].rank < rank)
        disguises->forms[form].rank = rank;
}

/* A word in many rude lists is a common one, and a listed form is likelier than a derived one. */
static uint32_t rank_of(uint32_t rudeness, bool listed)
{
    return 2 * rudeness + listed;
}

static void add_inflections(struct disguises *disguises, struct span plain, uint32_t rudeness)
{
    for (size_t i = 0; i < COUNT_OF(PARADIGMS); i++) {
        if (!span_ends(plain, PARADIGMS[i].ending))
            continue;
        for (struct span others = span_of(PARADIGMS[i].others); others.len > 0;) {
            struct spelling form = spelling_reended(plain, strlen(PARADIGMS[i].ending), "");

            spelling_append(&form, span_cut(&others, ' '));
            add_form(disguises, spelling_span(&form), rank_of(rudeness, false));
        }
        return;
    }
}

struct disguises *disguises_new(const struct lexicon *lexicon)
{
    struct disguises *disguises = allocate(1, sizeof *disguises);

    for (uint32_t symbol = 0; symbol < lexicon->words.count; symbol++) {
        uint32_t rudeness = lexicon->symbols[symbol].rudeness;

        if (rudeness == 0 || lexicon->symbols[symbol].respelling != NO_SYMBOL)
            continue;
        struct spelling plain = unaccented(names_get(&lexicon->words, symbol));

        if (plain.len < (rudeness >= RUDE_ENTRY ? 3 : 4))
            continue;
        add_form(disguises, spelling_span(&plain), rank_of(rudeness, true));
        if (rudeness >= RUDE_ENTRY)
            add_inflections(disguises, spelling_span(&plain), rudeness);
    }
    return disguises;
}

static void index_free(struct index *index)
{
    names_free(&index->keys);
    free(index->last);
}

void disguises_free(struct disguises *disguises)
{
    if (disguises == NULL)
        return;
    names_free(&disguises->plain);
    free(disguises->forms);
    index_free(&disguises->by_consonants);
    index_free(&disguises->by_sound);
    index_free(&disguises->by_initial);
    free(disguises);
}

struct best {
    uint32_t form;
    uint32_t merit; /* 0 until a form is found */
};

static void consider(struct best *best, uint32_t form, uint32_t merit)
{
    if (merit >= best->merit)
        *best = (struct best){form, merit};
}

static bool conclude(const struct disguises *disguises, struct best best, struct spelling *meant)
{
    if (best.merit > 0)
        *meant = spelling_from(names_get(&disguises->plain, best.form));
    return best.merit > 0;
}

bool undo_respelling(const struct disguises *disguises, struct span typed, struct spelling *meant)
{
    struct best best = {0};

    for (uint32_t form = index_find(&disguises->by_sound, sound_of(typed)); form != NO_FORM;
         form = disguises->forms[form].same_sound)
        if (disguises->forms[form].rank >= rank_of(RUDE_ENTRY, false))
            consider(&best, form, disguises->forms[form].rank);
    return conclude(disguises, best, meant);
}

static bool is_mask(char byte)
{
    return byte == '*' || byte == '#' || byte == '%' || byte == '@' || byte == '$' || byte == '!';
}

/* Each mask stands for one letter; with `elastic`, the last run of them stands for any number. */
static bool fits_masks(struct span typed, struct span plain, bool elastic)
{
    while (elastic && typed.len > 0 && plain.len > 1
           && *(span_end(typed) - 1) == *(span_end(plain) - 1)) {
        typed.len--;
        plain.len--;
    }
    while (typed.len > 0 && plain.len > 0) {
        bool masked = is_mask(typed.data[0]);

        if (!masked && typed.data[0] != plain.data[0])
            return false;
        if (masked && elastic) {
            while (typed.len > 0 && is_mask(typed.data[0]))
                typed = span_after(typed, 1);
            return typed.len == 0;
        }
        plain = span_after(plain, masked ? utf8_decode(plain.data, span_end(plain)).len : 1);
        typed = span_after(typed, 1);
    }
    return typed.len == 0 && plain.len == 0;
}

bool undo_masks(const struct disguises *disguises, struct span typed, struct spelling *meant)
{
    struct spelling bare = unaccented(typed);
    struct best best = {0};
    size_t masks = 0;

    typed = spelling_span(&bare);
    for (size_t i = 0; i < typed.len; i++)
        masks += is_mask(typed.data[i]);
    for (int elastic = 0;
         masks > 0 && elastic <= (masks > 1 && typed.len - masks >= 3) && best.merit == 0;
         elastic++)
        for (uint32_t form = index_find(&disguises->by_initial, initial_of(typed)); form != NO_FORM;
             form = disguises->forms[form].same_initial)
            if (fits_masks(typed, names_get(&disguises->plain, form), elastic))
                consider(&best, form, disguises->forms[form].rank);
    return conclude(disguises, best, meant);
}

/* Whether typed is plain less some vowels, given that their consonants agree. */
static bool lacks_only_vowels(struct span typed, struct span plain)
{
    size_t matched = 0;

    for (size_t i = 0; i < plain.len && matched < typed.len; i++)
        matched += plain.data[i] == typed.data[matched];
    return matched == typed.len && typed.len < plain.len;
}

bool is_unpronounceable(struct span word)
{
    for (size_t i = 1; i + 1 < word.len; i++)
        if (is_plain_vowel(word.data[i]) || (word.data[i] == '\xC3' && word.data[i + 1] != '\xB1'))
            return false;
    return word.len > 1 && (word.len > 3 || !is_plain_vowel(word.data[0]));
}

/* The less that is left of a word, the likelier a chance resemblance, so the ruder it must be. */
static uint32_t rudeness_needed(struct span typed, struct span plain, bool listed)
{
    bool only_cut_short = memcmp(typed.data, plain.data, typed.len) == 0;

    if (is_unpronounceable(typed))
        return typed.len > 3 || (typed.len == 3 && listed) ? 1 : 3 * RUDE_ENTRY;
    return typed.len - only_cut_short >= 4 && plain.len - typed.len <= typed.len / 3
        ? 2 * RUDE_ENTRY
        : UINT16_MAX;
}

bool undo_dropped_vowels(const struct disguises *disguises, struct span typed,
                         struct spelling *meant)
{
    struct spelling bare = unaccented(typed);
    struct best best = {0};

    typed = spelling_span(&bare);
    for (size_t i = 2; i < typed.len; i++)
        if (typed.data[i] == typed.data[i - 1] && typed.data[i] == typed.data[i - 2])
            return false; /* "grrr" is a growl */
    for (uint32_t form = index_find(&disguises->by_consonants, consonants_of(typed));
         typed.len >= 2 && form != NO_FORM; form = disguises->forms[form].same_consonants) {
        struct span plain = names_get(&disguises->plain, form);
        uint32_t rank = disguises->forms[form].rank;

        /* The fewer vowels it takes, the likelier: "mdrs" is "madres" before "madreas". */
        if (lacks_only_vowels(typed, plain) && plain.len <= 2 * typed.len + 1
            && rank >= rank_of(rudeness_needed(typed, plain, rank % 2 != 0), false))
            consider(&best, form, rank + 4 * (SPELLING_MAX - plain.len));
    }
    return conclude(disguises, best, meant);
}

bool read_signs(struct span typed, unsigned reading, struct spelling *meant)
{
    static const char letters[128][SIGN_READINGS] = {
        ['0'] = {'o', 'o'}, ['1'] = {'i', 'l'}, ['3'] = {'e', 'e'}, ['4'] = {'a', 'a'},
        ['5'] = {'s', 's'}, ['6'] = {'g', 'b'}, ['7'] = {'t', 't'}, ['8'] = {'b', 'b'},
        ['9'] = {'g', 'g'}, ['@'] = {'a', 'o'}, ['$'] = {'s', 's'}, ['!'] = {'i', 'i'}};
    bool has_signs = false;

    *meant = spelling_from(typed);
    for (size_t i = 0; i < meant->len; i++) {
        unsigned char byte = meant->text[i];

        if (byte >= 'a')
            continue;
        meant->text[i] = letters[byte][reading];
        if (meant->text[i] == 0)
            return false;
        has_signs = true;
    }
    return has_signs;
}
