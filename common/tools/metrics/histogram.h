/* How often each value of a column occurs in each class: all that ROC curves, thresholds and
 * information gain need to know. Values are kept as floats, as the learners read them. */
#ifndef COMMON_TOOLS_METRICS_HISTOGRAM_H
#define COMMON_TOOLS_METRICS_HISTOGRAM_H

#include "common/base/memory.h"

/* A zeroed struct is empty and ready. */
struct histogram {
    struct histogram_side {
        uint32_t *keys; /* floats, recoded to sort as integers */
        size_t count;
        size_t capacity;
    } sides[2];
};

struct level {
    float value;
    size_t rows[2]; /* harmless, aggressive */
};

/* Distinct values, ascending. The caller frees items. */
struct levels {
    struct level *items;
    size_t count;
    size_t rows[2];
};

static inline void histogram_add(struct histogram *histogram, float value, bool aggressive)
{
    struct histogram_side *side = &histogram->sides[aggressive];
    uint32_t bits = load_u32(&value);

    if (value == 0)
        return;
    RESERVE(side->keys, side->capacity, side->count + 1);
    side->keys[side->count++] = value < 0 ? ~bits : bits | 0x80000000U;
}

/* Empties the histogram, in linear time. `rows` counts each class: those never added are zeros, so
 * a sparse column costs only its other values. */
struct levels histogram_levels(struct histogram *histogram, const size_t rows[2]);

void histogram_free(struct histogram *histogram);

#endif
