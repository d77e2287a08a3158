/* The upper half of a float: the same range, eight bits of precision. */
#ifndef COMMON_LEARNING_NEURAL_BFLOAT16_H
#define COMMON_LEARNING_NEURAL_BFLOAT16_H

#include "common/base/compiler.h"
#include "common/base/span.h"

typedef uint16_t bfloat16;

ALWAYS_INLINE float float_from_bits(uint32_t bits)
{
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

/* To the nearest, and ties to even. */
ALWAYS_INLINE bfloat16 bfloat16_round(float value)
{
    uint32_t bits = load_u32(&value);

    return (bfloat16)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

ALWAYS_INLINE float bfloat16_widen(bfloat16 value)
{
    return float_from_bits((uint32_t)value << 16);
}

#endif
