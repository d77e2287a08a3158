#include "common/learning/neural/floats.h"

#include <float.h>
#include <math.h>

#include "common/base/memory.h"

float *floats_reserve(struct floats *floats, size_t count)
{
    if (count >= floats->capacity) {
        free(floats->data);
        floats->capacity = count + count / 4 + 1;
        floats->data = allocate_aligned(floats->capacity, sizeof *floats->data);
    }
    return floats->data;
}

float *floats_zeroed(struct floats *floats, size_t count)
{
    return memset(floats_reserve(floats, count), 0, count * sizeof *floats->data);
}

/* Compilers disagree on how to export a function with clones, so each has a plain wrapper. */

VECTORISED static void add(float *restrict to, const float *restrict from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] += from[i];
}

void floats_add(float *to, const float *from, size_t count)
{
    add(to, from, count);
}

VECTORISED static void multiply(float *to, const float *a, const float *restrict b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = a[i] * b[i];
}

void floats_multiply(float *to, const float *a, const float *b, size_t count)
{
    multiply(to, a, b, count);
}

/* In bands, so that each cache line is written whole. */
void floats_transpose(float *to, const float *from, size_t rows, size_t columns)
{
    enum { BAND = 16 };

    for (size_t top = 0; top < rows; top += BAND) {
        size_t bottom = top + BAND < rows ? top + BAND : rows;

        for (size_t column = 0; column < columns; column++)
            for (size_t row = top; row < bottom; row++)
                to[column * rows + row] = from[row * columns + column];
    }
}

VECTORISED static void narrow(bfloat16 *restrict to, const float *restrict from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = bfloat16_round(from[i]);
}

void floats_round(bfloat16 *to, const float *from, size_t count)
{
    narrow(to, from, count);
}

VECTORISED static void widen(float *restrict to, const bfloat16 *restrict from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = bfloat16_widen(from[i]);
}

void floats_widen(float *to, const bfloat16 *from, size_t count)
{
    widen(to, from, count);
}

VECTORISED static unsigned any_unbounded(const float *values, size_t count)
{
    unsigned found = 0;

    for (size_t i = 0; i < count; i++)
        found |= !(fabsf(values[i]) <= FLT_MAX);
    return found;
}

bool floats_are_finite(const float *values, size_t count)
{
    return any_unbounded(values, count) == 0;
}

void floats_randomise(float *values, size_t count, double limit, struct random *random)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(limit * (2 * random_unit(random) - 1));
}

/* Hashing a counter, unlike stepping a generator, can be done for many entries at once. The
 * hash is MurmurHash3's finaliser. */
VECTORISED static void draw_mask(float *mask, size_t count, double rate, uint32_t counter)
{
    int32_t bar = (int32_t)(rate * INT32_MAX);
    float kept = (float)(1 / (1 - rate));

    for (size_t i = 0; i < count; i++, counter += 0x9E3779B9U) {
        uint32_t bits = (counter ^ counter >> 16) * 0x85EBCA6BU;

        bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
        mask[i] = (int32_t)(bits >> 1) < bar ? 0 : kept;
    }
}

void dropout_mask(float *mask, size_t count, double rate, struct random *random)
{
    draw_mask(mask, count, rate, (uint32_t)random_next(random));
}
