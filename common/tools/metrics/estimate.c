#include "common/tools/metrics/estimate.h"

/* Rows that agree in every label and prediction are alike to a metric, so the bootstrap draws from
 * these few kinds instead of from the rows. */
struct row_kinds {
    enum estimated what;
    struct answer *examples; /* [count][nquestions] */
    size_t *rows;
    size_t count;
    struct totals totals;
};

/* Only what the estimate depends on, written so that byte order is numeric order. */
static void put_kind(struct buffer *key, const struct focus *focus, const struct answer *row,
                     enum estimated what)
{
    key->len = 0;
    for (const struct answer *answer = row + focus->first;
         answer < row + focus->first + focus->count; answer++) {
        bool scored = answer_is_scored(answer) && (what == OUR_METRIC || answer->rival != NO_CLASS);
        uint32_t parts[] = {answer->label, answer->prediction,
                            what == OUR_METRIC ? 0 : answer->rival};

        for (size_t i = 0; i < COUNT_OF(parts); i++)
            parts[i] = scored ? __builtin_bswap32(parts[i]) : NO_CLASS;
        buffer_append(key, parts, sizeof parts);
    }
}

static void read_kind(struct span key, const struct focus *focus, struct answer *row)
{
    for (struct answer *answer = row + focus->first; key.len > 0; answer++) {
        uint32_t parts[3];

        memcpy(parts, key.data, sizeof parts);
        *answer = (struct answer){__builtin_bswap32(parts[0]), __builtin_bswap32(parts[1]),
                                  __builtin_bswap32(parts[2]), 0};
        key = span_after(key, sizeof parts);
    }
}

struct counted_kind {
    struct span key;
    size_t rows;
};

static int by_key(const void *left, const void *right)
{
    const struct counted_kind *a = left, *b = right;

    return memcmp(a->key.data, b->key.data, a->key.len);
}

/* The kinds are sorted, so that an interval does not depend on the order of the rows. */
static void find_kinds(struct row_kinds *kinds, const struct focus *focus)
{
    const struct answers *answers = focus->answers;
    struct names keys = {0};
    struct buffer key = {0};
    size_t capacity = 1;
    struct counted_kind *counted = allocate(capacity, sizeof *counted);

    for (size_t row = 0; row < answers->nrows; row++) {
        put_kind(&key, focus, answers_row(answers, row), kinds->what);
        if (strspn(buffer_string(&key), "\xFF") == key.len)
            continue; /* nothing in it is scored */

        uint32_t known = keys.count, number = names_add(&keys, buffer_span(&key));

        RESERVE(counted, capacity, keys.count);
        counted[number].rows = number == known ? 1 : counted[number].rows + 1;
    }
    kinds->count = keys.count;
    kinds->rows = allocate(keys.count, sizeof *kinds->rows);
    kinds->examples = allocate(keys.count * answers->nquestions, sizeof *kinds->examples);
    for (uint32_t i = 0; i < keys.count; i++)
        counted[i].key = names_get(&keys, i);
    qsort(counted, keys.count, sizeof *counted, by_key);
    for (uint32_t i = 0; i < keys.count; i++) {
        kinds->rows[i] = counted[i].rows;
        read_kind(counted[i].key, focus, &kinds->examples[i * answers->nquestions]);
    }
    free(counted);
    buffer_free(&key);
    names_free(&keys);
}

static double metric_of_kinds(const struct row_kinds *kinds, struct totals *totals,
                              const size_t *rows, bool of_rival)
{
    size_t width = totals->focus->answers->nquestions;

    totals_clear(totals);
    for (size_t i = 0; i < kinds->count; i++)
        if (rows[i] > 0)
            totals_add(totals, &kinds->examples[i * width], of_rival, (double)rows[i]);
    return totals_metric(totals);
}

static double statistic_of_kinds(void *context, const size_t *rows)
{
    struct row_kinds *kinds = context;
    double value = metric_of_kinds(kinds, &kinds->totals, rows, false);

    return kinds->what == OUR_LEAD ? value - metric_of_kinds(kinds, &kinds->totals, rows, true)
                                   : value;
}

struct estimate focus_estimate(const struct focus *focus, enum estimated what, uint64_t seed)
{
    struct row_kinds kinds = {.what = what, .totals = totals_new(focus)};

    find_kinds(&kinds, focus);

    struct estimate estimate = bootstrap(kinds.rows, kinds.count, statistic_of_kinds, &kinds, seed);

    totals_free(&kinds.totals);
    free(kinds.examples);
    free(kinds.rows);
    return estimate;
}
