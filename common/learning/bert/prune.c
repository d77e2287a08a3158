#include "common/learning/bert/prune.h"

#include "common/base/utf8.h"

/* A piece that is used has PLAUSIBLE plus its uses. */
static const uint32_t FOREIGN = 0, PLAUSIBLE = 1, ESSENTIAL = UINT32_MAX;

/* Latin, Greek and Cyrillic, the punctuation and symbols, and emoji. */
static bool is_familiar(int32_t code)
{
    return code < 0x460 || (code >= 0x2000 && code < 0x2C00) || (code >= 0xFE00 && code < 0xFE10)
        || (code >= 0x1F000 && code < 0x20000);
}

static bool is_spanish(struct span spelling)
{
    while (spelling.len > 0) {
        struct rune rune = utf8_decode(spelling.data, span_end(spelling));
        const char *others = "áéíóúüñÁÉÍÓÚÜÑ¿¡" WORD_MARK;

        if (rune.code >= 0x80 && memmem(others, strlen(others), spelling.data, rune.len) == NULL)
            return false;
        spelling = span_after(spelling, rune.len);
    }
    return true;
}

static uint32_t priority_of(const struct subwords *subwords, uint32_t number, const uint32_t *uses)
{
    const struct piece *piece = &subwords->pieces[number];
    struct span spelling = names_get(&subwords->spellings, number);

    if (subwords->rules.kind == SUBWORDS_WORDPIECE && span_starts(spelling, "##")
        && spelling.len > 2)
        spelling = span_after(spelling, 2);

    bool single = utf8_length(spelling) == 1;

    if (piece->is_added
        || (single && is_familiar(utf8_decode(spelling.data, span_end(spelling)).code)))
        return ESSENTIAL;
    if (uses[piece->id] > 0)
        return PLAUSIBLE + uses[piece->id];
    return single || subwords->rules.kind == SUBWORDS_BYTE_PAIRS || is_spanish(spelling) ? PLAUSIBLE
                                                                                         : FOREIGN;
}

/* The two pieces of a merge and what they make. False if one is missing. */
static bool find_merged(const struct subwords *subwords, struct span merge, struct buffer *joined,
                        uint32_t ids[3])
{
    struct span left = span_cut(&merge, ' ');

    joined->len = 0;
    buffer_put(joined, left);
    buffer_put(joined, merge);

    struct span spellings[] = {left, merge, buffer_span(joined)};

    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const struct piece *piece = subwords_find(subwords, spellings[i]);

        if (piece == NULL)
            return false;
        ids[i] = piece->id;
    }
    return true;
}

/* A merged piece can be reached only through its two parts, so they matter as much. */
static void promote_parts(const struct subwords *subwords, uint32_t *priorities)
{
    struct buffer joined = {0};
    uint32_t ids[3];

    for (uint32_t rank = subwords->merges.count; rank-- > 0;)
        if (find_merged(subwords, names_get(&subwords->merges, rank), &joined, ids))
            for (size_t part = 0; part < 2; part++)
                if (priorities[ids[part]] < priorities[ids[2]])
                    priorities[ids[part]] = priorities[ids[2]];
    buffer_free(&joined);
}

static uint32_t *prioritise(const struct subwords *subwords, size_t vocabulary,
                            const uint32_t *uses)
{
    const struct subword_rules *rules = &subwords->rules;
    uint32_t *priorities = allocate(vocabulary, sizeof *priorities);

    for (uint32_t number = 0; number < subwords->spellings.count; number++)
        priorities[subwords->pieces[number].id] = priority_of(subwords, number, uses);
    priorities[rules->unknown] = priorities[rules->first] = priorities[rules->last] = ESSENTIAL;
    promote_parts(subwords, priorities);
    return priorities;
}

/* Tokenisers number their commonest pieces first. */
static int by_priority(const void *left, const void *right, void *context)
{
    const uint32_t *priorities = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    if (priorities[a] != priorities[b])
        return priorities[a] > priorities[b] ? -1 : 1;
    return (a > b) - (a < b);
}

/* Returns, for each id, whether it stays. */
static bool *choose(const struct subwords *subwords, size_t vocabulary, const uint32_t *uses,
                    size_t wanted)
{
    uint32_t *priorities = prioritise(subwords, vocabulary, uses);
    uint32_t *ranked = allocate(vocabulary, sizeof *ranked);
    bool *kept = allocate(vocabulary, sizeof *kept);

    for (uint32_t id = 0; id < vocabulary; id++)
        ranked[id] = id;
    qsort_r(ranked, vocabulary, sizeof *ranked, by_priority, priorities);
    for (size_t i = 0; i < vocabulary; i++)
        kept[ranked[i]] = i < wanted || priorities[ranked[i]] == ESSENTIAL;
    free(priorities);
    free(ranked);
    return kept;
}

static struct subwords renumbered(const struct subwords *old, const bool *kept,
                                  const uint32_t *new_ids)
{
    struct subwords fresh = {.rules = old->rules};
    struct buffer joined = {0};
    uint32_t ids[3];

    fresh.rules.unknown = new_ids[old->rules.unknown];
    fresh.rules.first = new_ids[old->rules.first];
    fresh.rules.last = new_ids[old->rules.last];
    buffer_put(&fresh.charmap, buffer_span(&old->charmap));
    for (uint32_t number = 0; number < old->spellings.count; number++) {
        struct piece piece = old->pieces[number];

        if (kept[piece.id]) {
            piece.id = new_ids[piece.id];
            *subwords_add(&fresh, names_get(&old->spellings, number)) = piece;
        }
    }
    for (uint32_t rank = 0; rank < old->merges.count; rank++)
        if (find_merged(&fresh, names_get(&old->merges, rank), &joined, ids))
            names_add(&fresh.merges, names_get(&old->merges, rank));
    buffer_free(&joined);
    return fresh;
}

/* The pieces keep their order, which so says nothing of how often the training rows use them. */
uint32_t *subwords_prune(struct subwords *subwords, size_t *vocabulary, const uint32_t *uses,
                         size_t wanted)
{
    bool *kept = choose(subwords, *vocabulary, uses, wanted);
    uint32_t *old_ids = allocate(*vocabulary, sizeof *old_ids);
    uint32_t *new_ids = allocate(*vocabulary, sizeof *new_ids), count = 0;

    for (uint32_t id = 0; id < *vocabulary; id++) {
        new_ids[id] = count;
        if (kept[id])
            old_ids[count++] = id;
    }

    struct subwords fresh = renumbered(subwords, kept, new_ids);

    subwords_free(subwords);
    *subwords = fresh;
    *vocabulary = count;
    subwords_survey(subwords);
    free(kept);
    free(new_ids);
    return old_ids;
}
