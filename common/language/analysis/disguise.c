#include "common/language/analysis/disguise.h"

#include "common/base/hash.h"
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
    uint32_t same_consonants, same_sound, same_initial, same_bag;
    bool is_loaded;
};

struct disguises {
    struct names plain; /* unaccented */
    struct rude_form *forms;
    size_t capacity;
    struct index by_consonants, by_sound, by_initial;
    struct index by_bag;     /* of the loaded forms only */
    struct sieve ends, bags; /* of their first and last few letters, and of all of them */
};

/* What the sieve of ends holds. */
enum end { LONG_HEAD, SHORT_HEAD, SHORT_TAIL };
enum { LONG_END = 4, SHORT_END = 3 };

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

static uint64_t bag_of_letter(char letter)
{
    return hash_mix((unsigned char)letter, 0);
}

/* The same for any order of the letters. */
static uint64_t bag_of(struct span plain)
{
    uint64_t bag = 0;

    for (size_t i = 0; i < plain.len; i++)
        bag += bag_of_letter(plain.data[i]);
    return bag;
}

static struct spelling key_of_bag(uint64_t bag)
{
    return spelling_from((struct span){(const char *)&bag, sizeof bag});
}

static uint64_t hash_of_end(struct span plain, enum end end)
{
    uint32_t letters = 0;

    if (end == LONG_HEAD)
        letters = load_u32(plain.data);
    else
        memcpy(&letters, end == SHORT_HEAD ? plain.data : span_end(plain) - SHORT_END, SHORT_END);
    return hash_mix(letters, end);
}

static void mark_loaded(struct disguises *disguises, uint32_t form, struct span plain)
{
    disguises->forms[form].is_loaded = true;
    disguises->forms[form].same_bag =
        index_add(&disguises->by_bag, key_of_bag(bag_of(plain)), form);
    sieve_add(&disguises->bags, bag_of(plain));
    for (enum end end = LONG_HEAD; end <= SHORT_TAIL; end++)
        sieve_add(&disguises->ends, hash_of_end(plain, end));
}

static void add_form(struct disguises *disguises, struct span plain, uint32_t rank, bool is_loaded)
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
    if (is_loaded && plain.len >= LONG_END && !disguises->forms[form].is_loaded)
        mark_loaded(disguises, form, plain);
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
            add_form(disguises, spelling_span(&form), rank_of(rudeness, false), true);
        }
        return;
    }
}

struct disguises *disguises_new(const struct lexicon *lexicon)
{
    struct disguises *disguises = allocate(1, sizeof *disguises);

    for (uint32_t symbol = 0; symbol < lexicon->words.count; symbol++) {
        uint32_t rudeness = lexicon->symbols[symbol].rudeness;
        bool is_loaded = rudeness >= RUDE_ENTRY || lexicon->symbols[symbol].is_guarded;

        rudeness += rudeness == 0 && is_loaded;
        if (rudeness == 0 || lexicon->symbols[symbol].respelling != NO_SYMBOL)
            continue;
        struct spelling plain = unaccented(names_get(&lexicon->words, symbol));

        if (plain.len < (rudeness >= RUDE_ENTRY ? 3 : 4))
            continue;
        add_form(disguises, spelling_span(&plain), rank_of(rudeness, true), is_loaded);
        if (is_loaded && lexicon->symbols[symbol].is_lemma)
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
    index_free(&disguises->by_bag);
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
        if (disguises->forms[form].rank >= rank_of(RUDE_ENTRY, false)
            || disguises->forms[form].is_loaded)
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

static size_t common_start(struct span a, struct span b)
{
    size_t len = 0;

    while (len < a.len && len < b.len && a.data[len] == b.data[len])
        len++;
    return len;
}

/* plain is as long as typed, or a letter longer. */
static bool is_slip_for(struct span typed, struct span plain)
{
    size_t same = common_start(typed, plain);

    if (plain.len > typed.len)
        return same > 0 && span_equal(span_after(typed, same), span_after(plain, same + 1));
    return same + 1 < typed.len && (same > 0 || typed.len > LONG_END)
        && typed.data[same] == plain.data[same + 1] && typed.data[same + 1] == plain.data[same]
        && span_equal(span_after(typed, same + 2), span_after(plain, same + 2));
}

static void consider_slips(const struct disguises *disguises, struct span typed, uint64_t bag,
                           struct best *best)
{
    /* A short word resembles many by chance, so what it is taken for must be a form that a list
     * has, or a word of two rude lists. */
    bool is_short = typed.len < 6;

    for (uint32_t form = index_find(&disguises->by_bag, key_of_bag(bag)); form != NO_FORM;
         form = disguises->forms[form].same_bag)
        if ((!is_short || disguises->forms[form].rank % 2 != 0
             || disguises->forms[form].rank >= rank_of(2 * RUDE_ENTRY, false))
            && is_slip_for(typed, names_get(&disguises->plain, form)))
            consider(best, form, disguises->forms[form].rank);
}

bool undo_slip(const struct disguises *disguises, struct span typed, struct spelling *meant)
{
    struct spelling bare = unaccented(typed);
    struct best best = {0};

    typed = spelling_span(&bare);
    if (typed.len < LONG_END || (typed.len == LONG_END && typed.data[1] == typed.data[2]))
        return false; /* "moon" is no "mono" */
    uint64_t bag = bag_of(typed);

    if (sieve_passes(&disguises->bags, bag))
        consider_slips(disguises, typed, bag, &best);
    for (char missing = 'a'; missing <= 'z' && typed.len > LONG_END; missing++)
        if (sieve_passes(&disguises->bags, bag + bag_of_letter(missing)))
            consider_slips(disguises, typed, bag + bag_of_letter(missing), &best);
    return conclude(disguises, best, meant);
}

bool is_loaded_form(const struct disguises *disguises, struct span plain)
{
    if (plain.len < LONG_END || !sieve_passes(&disguises->ends, hash_of_end(plain, LONG_HEAD)))
        return false;
    uint32_t form = names_find(&disguises->plain, plain);

    return form != NAME_MISSING && disguises->forms[form].is_loaded;
}

bool may_open_loaded_form(const struct disguises *disguises, const char head[static 4])
{
    return (load_u32(head) & 0x80808080) != 0
        || sieve_passes(&disguises->ends, hash_of_end((struct span){head, LONG_END}, LONG_HEAD));
}

bool holds_loaded_form(const struct disguises *disguises, struct span plain)
{
    for (; plain.len >= LONG_END; plain = span_after(plain, 1)) {
        if (!sieve_passes(&disguises->ends, hash_of_end(plain, LONG_HEAD)))
            continue;
        for (size_t len = LONG_END; len <= plain.len; len++)
            if (is_loaded_form(disguises, (struct span){plain.data, len}))
                return true;
    }
    return false;
}

bool may_be_fragment(const struct disguises *disguises, struct span plain)
{
    return plain.len < SHORT_END || sieve_passes(&disguises->ends, hash_of_end(plain, SHORT_HEAD))
        || sieve_passes(&disguises->ends, hash_of_end(plain, SHORT_TAIL));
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
