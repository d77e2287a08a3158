/* Sums that the compiler may turn into vector code: the order of the additions is spelt out, so
 * it is also the same on every processor. */
#ifndef COMMON_LEARNING_NEURAL_LANES_H
#define COMMON_LEARNING_NEURAL_LANES_H

#include <stdbool.h>
#include <stddef.h>

#include "common/base/compiler.h"

enum { LANES = 16 };

ALWAYS_INLINE float lanes_total(const float lanes[LANES])
{
    float quarter[4];

    for (size_t i = 0; i < 4; i++)
        quarter[i] = (lanes[i] + lanes[i + 8]) + (lanes[i + 4] + lanes[i + 12]);
    return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

/* The sum of a[i] * b[i], or of a[i] alone. */
ALWAYS_INLINE float lanes_add_up(const float *a, const float *b, size_t count, bool multiply)
{
    float lanes[LANES] = {0}, tail = 0;
    size_t i = 0;

    for (; i + LANES <= count; i += LANES)
#pragma GCC unroll 16
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += multiply ? a[i + lane] * b[i + lane] : a[i + lane];
    for (; i < count; i++)
        tail += multiply ? a[i] * b[i] : a[i];
    return lanes_total(lanes) + tail;
}

ALWAYS_INLINE float lanes_dot(const float *a, const float *b, size_t count)
{
    return lanes_add_up(a, b, count, true);
}

ALWAYS_INLINE float lanes_sum(const float *values, size_t count)
{
    return lanes_add_up(values, values, count, false);
}

#endif
