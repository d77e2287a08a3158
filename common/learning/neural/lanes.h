/* Sums that the compiler may turn into vector code: the order of the additions is spelt out, so
 * it is also the same on every processor. */
#ifndef COMMON_LEARNING_NEURAL_LANES_H
#define COMMON_LEARNING_NEURAL_LANES_H

#include "common/learning/neural/bfloat16.h"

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

/* Maps a float's bits to an integer that is ordered as the floats are, and back again. Compilers
 * use vector instructions to find the highest of integers, but not of floats. */
ALWAYS_INLINE int32_t lanes_ordered(int32_t bits)
{
    return bits ^ (bits >> 31 & INT32_MAX);
}

ALWAYS_INLINE int32_t lanes_key(float value)
{
    return lanes_ordered((int32_t)load_u32(&value));
}

ALWAYS_INLINE float lanes_unkey(int32_t key)
{
    return float_from_bits((uint32_t)lanes_ordered(key));
}

#endif
