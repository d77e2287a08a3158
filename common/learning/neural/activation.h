/* Activations without branches or library calls, so that loops over them use vector
 * instructions. They give the same bits on every processor. */
#ifndef COMMON_LEARNING_NEURAL_ACTIVATION_H
#define COMMON_LEARNING_NEURAL_ACTIVATION_H

#include "common/learning/neural/bfloat16.h"

/* Within 3e-7 of e^x, relatively; x is clamped to [-80, 80]. With n the whole number nearest to
 * x / ln 2, e^x is 2^n times a Taylor series in the remainder. */
ALWAYS_INLINE float quick_exp(float x)
{
    const float rounder = 0x1.8p23F; /* adding it leaves n in the low bits */
    const float ln2_high = 0.693359375F, ln2_low = -2.12194440e-4F;

    x = x > -80 ? x : -80;
    x = x < 80 ? x : 80;

    float shifted = x * 1.44269504F + rounder, n = shifted - rounder;
    float r = x - n * ln2_high - n * ln2_low, square = r * r;
    float tail = (1 / 24.0F + r * (1 / 120.0F)) + square * (1 / 720.0F);
    float series = (1 + r) + square * ((0.5F + r * (1 / 6.0F)) + square * tail);

    return float_from_bits(load_u32(&series) + (load_u32(&shifted) << 23));
}

ALWAYS_INLINE float quick_sigmoid(float x)
{
    return 1 / (1 + quick_exp(-x));
}

ALWAYS_INLINE float quick_tanh(float x)
{
    return 1 - 2 / (1 + quick_exp(2 * x));
}

#endif
