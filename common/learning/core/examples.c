#include "common/learning/core/examples.h"

#include "common/base/memory.h"

void examples_add(struct examples *examples, struct feature_row features, uint64_t text_key,
                  uint64_t group_key)
{
    size_t start = examples->count > 0 ? examples->items[examples->count - 1].features_end : 0;
    size_t end = start + features.count;

    RESERVE(examples->numbers, examples->numbers_capacity, end + 1);
    RESERVE(examples->values, examples->values_capacity, end + 1);
    memcpy(examples->numbers + start, features.numbers, features.count * sizeof(uint16_t));
    memcpy(examples->values + start, features.values, features.count * sizeof(float));
    RESERVE(examples->items, examples->capacity, examples->count + 1);
    examples->items[examples->count++] =
        (struct example){.features_end = end, .text_key = text_key, .group_key = group_key};
}

/* Stratum 0 is for rows that say yes to nothing, and k + 1 for those whose rarest yes is output k.
 * Spreading the rare answers evenly over folds spreads the common ones well enough. */
void examples_stratify(struct examples *examples)
{
    const size_t noutputs = examples->task.noutputs;
    struct subset all = examples_all(examples);
    size_t *sizes = allocate(noutputs + 1, sizeof *sizes);

    sizes[0] = SIZE_MAX;
    for (size_t k = 0; k < noutputs; k++)
        sizes[k + 1] = examples_count_positive(examples, all, k);
    for (size_t row = 0; row < examples->count; row++) {
        uint32_t *stratum = &examples->items[row].stratum;

        *stratum = 0;
        for (uint32_t k = 0; k < noutputs; k++)
            if (examples_targets(examples, row)[k] > 0.5F && sizes[k + 1] < sizes[*stratum])
                *stratum = k + 1;
    }
    examples->nstrata = noutputs + 1;
    free(sizes);
    free(all.rows);
}

struct subset examples_all(const struct examples *examples)
{
    struct subset all = {allocate(examples->count, sizeof *all.rows), examples->count};

    for (uint32_t row = 0; row < all.count; row++)
        all.rows[row] = row;
    return all;
}

struct subset examples_known(const struct examples *examples, struct subset subset, size_t output)
{
    struct subset known = {allocate(subset.count, sizeof *known.rows), 0};

    for (size_t i = 0; i < subset.count; i++)
        if (!isnan(examples_targets(examples, subset.rows[i])[output]))
            known.rows[known.count++] = subset.rows[i];
    return known;
}

size_t examples_count_positive(const struct examples *examples, struct subset subset, size_t output)
{
    size_t count = 0;

    for (size_t i = 0; i < subset.count; i++)
        count += examples_targets(examples, subset.rows[i])[output] > 0.5F;
    return count;
}

struct subset examples_distinct(const struct examples *examples, struct subset subset)
{
    struct subset distinct = {allocate(subset.count, sizeof *distinct.rows), 0};
    struct names seen = {0};

    for (size_t i = 0; i < subset.count; i++) {
        uint64_t key = examples->items[subset.rows[i]].text_key;
        uint32_t nseen = seen.count;

        if (key == 0 || names_add(&seen, (struct span){(const char *)&key, sizeof key}) == nseen)
            distinct.rows[distinct.count++] = subset.rows[i];
    }
    names_free(&seen);
    return distinct;
}

void examples_free(struct examples *examples)
{
    free(examples->items);
    free(examples->numbers);
    free(examples->values);
    free(examples->targets);
    names_free(&examples->feature_names);
    task_free(&examples->task);
    *examples = (struct examples){0};
}
