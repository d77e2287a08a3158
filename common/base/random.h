/* Seeded random numbers (SplitMix64; Steele, Lea and Flood 2014), the same on every machine.
 * Start one with `struct random random = {seed}`. */
#ifndef COMMON_BASE_RANDOM_H
#define COMMON_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

static inline uint64_t random_next(struct random *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;

    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* In [0, bound). */
static inline size_t random_below(struct random *random, size_t bound)
{
    return (size_t)((__uint128_t)random_next(random) * bound >> 64);
}

/* In [0, 1). */
static inline double random_unit(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

static inline void random_shuffle(struct random *random, uint32_t *items, size_t count)
{
    for (; count > 1; count--) {
        size_t chosen = random_below(random, count);
        uint32_t last = items[count - 1];

        items[count - 1] = items[chosen];
        items[chosen] = last;
    }
}

#endif
