/* The values of a column, in order: all that ROC curves, thresholds and information gain need to
 * know. They are kept as floats, as the learners read them, and zeros are not kept at all, so a
 * sparse column costs only its other values. */
#ifndef COMMON_TOOLS_METRICS_HISTOGRAM_H
#define COMMON_TOOLS_METRICS_HISTOGRAM_H

#include "common/base/memory.h"

#define KEY_OF_ZERO 0x80000000U

struct observation {
    uint32_t key; /* the float, recoded to sort as an integer */
    uint32_t tag; /* the caller's: a row, or its label */
};

/* A zeroed struct is empty and ready. */
struct histogram {
    struct observation *items;
    size_t count, capacity;
};

struct level {
    float value;
    size_t rows[2]; /* labelled 0, labelled 1 */
};

/* Distinct values, ascending. The caller frees items. */
struct levels {
    struct level *items;
    size_t count;
    size_t rows[2];
};

static inline void histogram_add(struct histogram *histogram, float value, uint32_t tag)
{
    uint32_t bits = load_u32(&value);

    if (value == 0)
        return;
    RESERVE(histogram->items, histogram->capacity, histogram->count + 1);
    histogram->items[histogram->count++] =
        (struct observation){value < 0 ? ~bits : bits | KEY_OF_ZERO, tag};
}

/* By ascending value, in linear time. */
void histogram_sort(struct histogram *histogram);

/* Empties a histogram whose tags are labels, 0 or 1. `rows` counts each label: the rows that were
 * never added are zeros. */
struct levels histogram_levels(struct histogram *histogram, const size_t rows[2]);

void histogram_free(struct histogram *histogram);

#endif
