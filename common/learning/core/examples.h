/* Labelled posts, as much of them as every learner needs. A zeroed struct is empty and ready. */
#ifndef COMMON_LEARNING_CORE_EXAMPLES_H
#define COMMON_LEARNING_CORE_EXAMPLES_H

#include <math.h>

#include "common/language/post.h"
#include "common/learning/core/task.h"

struct example {
    size_t features_end;
    uint64_t text_key;  /* equal for copies of one text; 0 if the text is not known */
    uint64_t group_key; /* equal within a group; 0 outside any */
    uint32_t stratum;   /* its rarest answer, below nstrata; in the simple task, 1 or 0 */
};

struct examples {
    struct example *items;
    size_t count;
    struct names feature_names;
    struct task task;
    /* [count x outputs], from 0 to 1, and perhaps in between. A head's are NaN where it is not
     * known; those of its classes add up to 1. */
    float *targets;
    size_t nstrata;

    size_t capacity;
    uint16_t *numbers;
    float *values;
    size_t numbers_capacity, values_capacity;
};

/* Some of the examples, by number. */
struct subset {
    uint32_t *rows;
    size_t count;
};

void examples_add(struct examples *examples, struct feature_row features, uint64_t text_key,
                  uint64_t group_key);

/* Call it once the task and the targets are set. */
void examples_stratify(struct examples *examples);

static inline struct feature_row examples_features(const struct examples *examples, size_t row)
{
    size_t start = row > 0 ? examples->items[row - 1].features_end : 0;

    return (struct feature_row){examples->numbers + start, examples->values + start,
                                examples->items[row].features_end - start};
}

static inline const float *examples_targets(const struct examples *examples, size_t row)
{
    return examples->targets + row * examples->task.noutputs;
}

/* Every example. The caller frees its rows. */
struct subset examples_all(const struct examples *examples);

/* Those of the subset whose target for an output is known. The caller frees its rows. */
struct subset examples_known(const struct examples *examples, struct subset subset, size_t output);

/* Those of the subset whose target for an output is over a half. */
size_t examples_count_positive(const struct examples *examples, struct subset subset,
                               size_t output);

/* The subset, less all but the first of each text's copies. The caller frees its rows. */
struct subset examples_distinct(const struct examples *examples, struct subset subset);

void examples_free(struct examples *examples);

#endif
