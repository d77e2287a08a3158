/* The encoder's layers that need no product. */
#ifndef COMMON_LEARNING_BERT_LAYERS_H
#define COMMON_LEARNING_BERT_LAYERS_H

#include "common/learning/neural/texts.h"

/* Layer normalisation (Ba, Kiros and Hinton 2016). */
struct norm {
    size_t width;
    float epsilon;
    const float *gain, *bias;
    float *d_gain, *d_bias; /* backward adds to these */
};

/* What norm_forward leaves for norm_backward, in floats. */
static inline size_t norm_memo_size(size_t width)
{
    return width + 16; /* the standardised state, then its scale; a whole cache line, to align */
}

/* Both work in place, on [width]. */
void norm_forward(const struct norm *norm, float *state, float *memo);
void norm_backward(const struct norm *norm, float *d_state, const float *memo);

/* out = gelu(values + bias). The values are replaced by the slopes there, so the backward pass
 * is one multiplication. */
void gelu_forward(float *values, const float *bias, float *out, size_t count);

/* For prediction in 8 bits: quicker, and within 2e-4. */
void gelu_in_place(float *values, size_t count);

/* out [texts x width] = the mean of each text's rows of states [tokens x width]. */
void mean_states(const struct texts *texts, const float *states, size_t width, float *out);

#endif
