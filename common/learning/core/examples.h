/* The labelled rows of a stream, held in memory for training:
 *
 *     ok = examples_open(&examples, in, NULL, group_column, err);
 *     while (ok && examples_next(&examples, in, err))
 *         ... keep what else the learner wants of the current row, such as its words ...
 *     ok = !error_is_set(err); */
#ifndef COMMON_LEARNING_CORE_EXAMPLES_H
#define COMMON_LEARNING_CORE_EXAMPLES_H

#include "common/learning/core/columns.h"

struct example {
    size_t features_end;
    uint64_t text_key;  /* equal for identical texts; 0 if the stream has no text */
    uint64_t group_key; /* equal within a group; 0 outside any */
    bool aggressive;
};

struct examples {
    struct example *items;
    size_t count;
    size_t naggressive;
    size_t nunlabelled;
    struct names feature_names;

    size_t capacity;
    uint16_t *numbers;
    float *values;
    size_t numbers_capacity, values_capacity;
    struct feature_columns columns;
    uint32_t label_column, text_column, group_column;
};

/* Some of the examples, by number. */
struct subset {
    uint32_t *rows;
    size_t count;
};

/* `features` names the features to keep; NULL means all that the stream has. `group`, which may
 * be NULL, names a column whose equal cells must share a fold. */
MUST_USE bool examples_open(struct examples *examples, const struct stream *in,
                            const struct names *features, const char *group, struct error *err);

/* Adds the next labelled row, which stays the stream's current row. False on failure, and at the
 * end, where it reports the rows skipped and refuses a stream without both classes. */
MUST_USE bool examples_next(struct examples *examples, struct stream *in, struct error *err);

static inline struct feature_row examples_features(const struct examples *examples, size_t row)
{
    size_t start = row > 0 ? examples->items[row - 1].features_end : 0;

    return (struct feature_row){examples->numbers + start, examples->values + start,
                                examples->items[row].features_end - start};
}

/* Every example. The caller frees its rows. */
struct subset examples_all(const struct examples *examples);

size_t examples_count_aggressive(const struct examples *examples, struct subset subset);

/* Accepts a zeroed struct, and one that failed to open. */
void examples_free(struct examples *examples);

#endif
