/* Finding bytes 64 at a time. */
#ifndef COMMON_BASE_BYTEMASK_H
#define COMMON_BASE_BYTEMASK_H

#include "common/base/compiler.h"
#include "common/base/span.h"

enum { BYTEMASK_WIDTH = 64 };

typedef signed char byte_vector __attribute__((vector_size(16)));

ALWAYS_INLINE byte_vector byte_vector_load(const char *at)
{
    byte_vector bytes;

    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* Bit i is the top bit of byte i, which a vector comparison sets where it holds. */
ALWAYS_INLINE uint64_t byte_vector_bits(byte_vector bytes)
{
#ifdef __SSE2__
    typedef char plain_vector __attribute__((vector_size(16)));
    return (uint32_t)__builtin_ia32_pmovmskb128((plain_vector)bytes);
#else
    /* The product gathers the eight top bits of a word into its last byte. */
    const uint64_t tops = 0x8080808080808080U, gather = 0x0002040810204081U;
    const char *halves = (const char *)&bytes;
    return ((load_u64(halves) & tops) * gather >> 56)
        | ((load_u64(halves + 8) & tops) * gather >> 56) << 8;
#endif
}

/* Bit i says whether block[i] is `wanted`. All BYTEMASK_WIDTH bytes must be readable. */
ALWAYS_INLINE uint64_t bytemask(const char *block, signed char wanted)
{
    return byte_vector_bits(byte_vector_load(block) == wanted)
        | byte_vector_bits(byte_vector_load(block + 16) == wanted) << 16
        | byte_vector_bits(byte_vector_load(block + 32) == wanted) << 32
        | byte_vector_bits(byte_vector_load(block + 48) == wanted) << 48;
}

#endif
