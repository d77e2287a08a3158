/* Expands a Hunspell dictionary, as far as hunspell-es uses the format (see hunspell(5)):
 *
 *     SFX G o a o      with flag G, replace -o by -a in a stem that ends in o
 *     gato/GS          gato, gata, gatos, gatas */
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/spanish/compile.h"
#include "common/language/spanish/inflect.h"

/* What hunspell-es means by its flags. Enclitics have flags beyond ASCII. */
static const char CONJUGATION_FLAGS[] = "REIXD", DECLENSION_FLAGS[] = "GS", DIMINUTIVE_FLAG = 'U';

struct rule {
    bool is_prefix;
    struct span strip, add, condition;
    bool takes_plural;
};

struct rules {
    struct rule *items;
    size_t count, capacity;
};

enum { NFLAGS = 128 };

static struct span next_field(struct span *line)
{
    struct span field = span_cut(line, ' ');

    *line = span_trim(*line);
    return span_is(field, "0") ? SPAN("") : field;
}

static void read_rules(struct span affixes, struct rules by_flag[NFLAGS])
{
    while (affixes.len > 0) {
        struct span line = span_trim(span_cut(&affixes, '\n'));
        struct span kind = next_field(&line), flag = next_field(&line);
        struct span strip = next_field(&line), continuation = next_field(&line);
        struct span add = span_cut(&continuation, '/');

        /* The line that opens a set of rules has no condition. */
        if ((!span_is(kind, "PFX") && !span_is(kind, "SFX")) || line.len == 0 || flag.len != 1)
            continue;
        struct rules *rules = &by_flag[flag.data[0] & (NFLAGS - 1)];

        RESERVE(rules->items, rules->capacity, rules->count + 1);
        rules->items[rules->count++] =
            (struct rule){span_is(kind, "PFX"), strip, span_is(add, "0") ? SPAN("") : add,
                          next_field(&line), span_is(continuation, "S")};
    }
}

/* Whether the word opens with the condition: letters, dots, [sets] and [^sets]. Sets *rest to
 * what is left of the word. */
static bool opens_with(struct span word, struct span condition, struct span *rest)
{
    while (condition.len > 0) {
        if (word.len == 0)
            return false;
        size_t letter = utf8_decode(word.data, span_end(word)).len;
        struct span set = {condition.data, utf8_decode(condition.data, span_end(condition)).len};

        if (span_is(set, "["))
            set = span_cut(&condition, ']');
        else
            condition = span_after(condition, set.len);
        bool listed = span_is(set, ".") || memmem(set.data, set.len, word.data, letter) != NULL;

        if (listed == span_starts(set, "[^"))
            return false;
        word = span_after(word, letter);
    }
    *rest = word;
    return true;
}

static bool apply(const struct rule *rule, struct span word, struct spelling *result)
{
    struct span rest;

    if (word.len <= rule->strip.len)
        return false;
    if (rule->is_prefix) {
        *result = spelling_from(rule->add);
        spelling_append(result, span_after(word, rule->strip.len));
        return opens_with(word, rule->condition, &rest);
    }
    struct span stem = {word.data, word.len - rule->strip.len};

    if (memcmp(span_end(stem), rule->strip.data, rule->strip.len) != 0)
        return false;
    for (size_t from = word.len; from-- > 0;) {
        if ((word.data[from] & 0xC0) != 0x80
            && opens_with(span_after(word, from), rule->condition, &rest) && rest.len == 0) {
            *result = spelling_from(stem);
            spelling_append(result, rule->add);
            return true;
        }
    }
    return false;
}

static void collect_verb(struct form_collection *collection, struct span form, struct span lemma)
{
    struct analyses guesses = {0};

    conjugate_as(form, lemma, &guesses);
    for (size_t i = 0; i < guesses.count; i++)
        collect_form(collection, form, lemma, guesses.items[i].morphology);
}

static void collect_suffixed(struct form_collection *collection, const struct rules *by_flag,
                             struct span stem, char flag)
{
    for (size_t i = 0; i < by_flag[(int)flag].count; i++) {
        const struct rule *rule = &by_flag[(int)flag].items[i];
        struct spelling suffixed;

        if (rule->is_prefix || !apply(rule, stem, &suffixed))
            continue;
        struct span form = spelling_span(&suffixed);

        if (strchr(CONJUGATION_FLAGS, flag) != NULL) {
            collect_verb(collection, form, stem);
        } else if (strchr(DECLENSION_FLAGS, flag) != NULL) {
            collect_form(collection, form, stem, guess_from_ending(form, stem));
        } else {
            collect_form(collection, form, form, guess_from_ending(form, form));
            if (rule->takes_plural)
                collect_suffixed(collection, by_flag, form, 'S');
        }
    }
}

static bool is_conjugated(struct span flags)
{
    for (size_t i = 0; i < flags.len; i++)
        if (strchr(CONJUGATION_FLAGS, flags.data[i]) != NULL)
            return true;
    return false;
}

static void collect_stem(struct form_collection *collection, const struct rules *by_flag,
                         struct span stem, struct span flags)
{
    if (span_ends(stem, "r") && is_conjugated(flags))
        collect_verb(collection, stem, stem);
    else
        collect_form(collection, stem, stem, guess_from_ending(stem, stem));
    for (size_t i = 0; i < flags.len; i++)
        if ((unsigned char)flags.data[i] < NFLAGS && flags.data[i] != DIMINUTIVE_FLAG)
            collect_suffixed(collection, by_flag, stem, flags.data[i]);
}

static void collect_entry(struct form_collection *collection, const struct rules *by_flag,
                          struct span stem, struct span flags)
{
    struct spelling word;

    if (spelling_of_token(&(struct token){.text = stem, .kind = TOKEN_WORD}, &word).capitals > 0) {
        collect_form(collection, spelling_span(&word), spelling_span(&word),
                     (struct morphology){.class = CLASS_PROPN, .rare = true});
        return;
    }
    collect_stem(collection, by_flag, stem, flags);
    for (size_t i = 0; i < flags.len; i++) {
        unsigned char flag = flags.data[i];

        for (size_t r = 0; flag < NFLAGS && r < by_flag[flag].count; r++)
            if (by_flag[flag].items[r].is_prefix && apply(&by_flag[flag].items[r], stem, &word))
                collect_stem(collection, by_flag, spelling_span(&word), flags);
    }
}

void collect_hunspell(struct form_collection *collection, struct span affixes, struct span stems)
{
    struct rules by_flag[NFLAGS] = {0};

    read_rules(affixes, by_flag);
    span_cut(&stems, '\n'); /* the count of entries */
    while (stems.len > 0) {
        struct span flags = span_trim(span_cut(&stems, '\n'));
        struct span stem = span_cut(&flags, '/');

        if (memchr(stem.data, ' ', stem.len) == NULL)
            collect_entry(collection, by_flag, stem, flags);
    }
    for (size_t flag = 0; flag < NFLAGS; flag++)
        free(by_flag[flag].items);
}
