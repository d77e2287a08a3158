/* Fast 64-bit hashing, by folding a wide product. Stored models and tables depend on these
 * exact values: changing them is a change of format. */
#ifndef COMMON_BASE_HASH_H
#define COMMON_BASE_HASH_H

#include "common/base/span.h"

/* Combines two values, in order. */
static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
    __uint128_t product = (__uint128_t)(a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xD6E8FEB86659FD93U);

    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t hash_span(struct span text)
{
    const unsigned char *at = (const unsigned char *)text.data;
    size_t left = text.len;
    uint64_t state = text.len;
    uint64_t tail = 0;

    for (; left > 8; at += 8, left -= 8)
        state = hash_mix(state, load_u64(at));
    /* Overlapping loads cover the last bytes without a loop or a read past the end. */
    if (left >= 4)
        tail = load_u32(at) | (uint64_t)load_u32(at + left - 4) << 32;
    else if (left > 0)
        tail = at[0] | (uint64_t)at[left / 2] << 8 | (uint64_t)at[left - 1] << 16;
    return hash_mix(hash_mix(state, tail), text.len);
}

#endif
