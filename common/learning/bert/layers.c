#include "common/learning/bert/layers.h"

#include <math.h>

#include "common/learning/neural/activation.h"
#include "common/learning/neural/floats.h"
#include "common/learning/neural/lanes.h"

VECTORISED static void standardise(const struct norm *norm, float *restrict state,
                                   float *restrict memo)
{
    size_t width = norm->width;
    float mean = lanes_sum(state, width) / (float)width;

    for (size_t i = 0; i < width; i++)
        state[i] -= mean;

    float scale = 1 / sqrtf(lanes_dot(state, state, width) / (float)width + norm->epsilon);

    for (size_t i = 0; i < width; i++) {
        memo[i] = state[i] * scale;
        state[i] = memo[i] * norm->gain[i] + norm->bias[i];
    }
    memo[width] = scale;
}

void norm_forward(const struct norm *norm, float *state, float *memo)
{
    standardise(norm, state, memo);
}

VECTORISED static void unstandardise(const struct norm *norm, float *restrict d_state,
                                     const float *restrict memo)
{
    size_t width = norm->width;

    for (size_t i = 0; i < width; i++) {
        norm->d_gain[i] += d_state[i] * memo[i];
        norm->d_bias[i] += d_state[i];
        d_state[i] *= norm->gain[i];
    }

    float mean = lanes_sum(d_state, width) / (float)width;
    float along = lanes_dot(d_state, memo, width) / (float)width;
    float scale = memo[width];

    for (size_t i = 0; i < width; i++)
        d_state[i] = (d_state[i] - mean - memo[i] * along) * scale;
}

void norm_backward(const struct norm *norm, float *d_state, const float *memo)
{
    unstandardise(norm, d_state, memo);
}

/* GELU (Hendrycks and Gimpel 2016) is x times the normal distribution function. That comes from
 * the density by Abramowitz and Stegun's formula 26.2.17, within 1e-7. */
VECTORISED static void gelu(float *restrict values, const float *restrict bias, float *restrict out,
                            size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float x = values[i] + bias[i];
        float density = 0.39894228F * quick_exp(-0.5F * x * x);
        float t = 1 / (1 + 0.2316419F * fabsf(x));
        float high = 1.781477937F + t * (-1.821255978F + t * 1.330274429F);
        float tail = density * t * (0.319381530F + t * (-0.356563782F + t * high));
        float below = x > 0 ? 1 - tail : tail;

        out[i] = x * below;
        values[i] = below + x * density;
    }
}

void gelu_forward(float *values, const float *bias, float *out, size_t count)
{
    gelu(values, bias, out, count);
}

/* The distribution function is a polynomial up to 4 either way, fitted by least squares to be 1
 * there, and flat beyond. */
VECTORISED static void quick_gelu(float *values, size_t count)
{
    static const float terms[] = {-1.26254344e-09F, 1.01973766e-07F,  -3.60526216e-06F,
                                  7.42217745e-05F,  -1.00217579e-03F, 9.48929293e-03F,
                                  -6.58582571e-02F, 3.98653854e-01F};

    for (size_t i = 0; i < count; i++) {
        float x = values[i] > -4 ? values[i] : -4, near = x < 4 ? x : 4, sum = terms[0];

#pragma GCC unroll 8
        for (size_t term = 1; term < COUNT_OF(terms); term++)
            sum = sum * (near * near) + terms[term];
        values[i] = x * (0.5F + near * sum);
    }
}

void gelu_in_place(float *values, size_t count)
{
    quick_gelu(values, count);
}

void mean_states(const struct texts *texts, const float *states, size_t width, float *out)
{
    memset(out, 0, texts->count * width * sizeof *out);
    for (size_t text = 0, token = 0; text < texts->count; text++, out += width) {
        for (; token < texts->ends[text]; token++)
            floats_add(out, states + token * width, width);
        for (size_t i = 0; i < width; i++)
            out[i] /= (float)texts_length(texts, text);
    }
}
