/* Multi-head self-attention (Vaswani et al. 2017) within one text, always in float32: it is a
 * small share of the work on posts, and the part most hurt by rounding. */
#ifndef COMMON_LEARNING_BERT_ATTENTION_H
#define COMMON_LEARNING_BERT_ATTENTION_H

#include "common/learning/neural/floats.h"

struct attention {
    size_t tokens, heads, width;
    float *projected; /* [tokens x 3 width]: each token's queries, keys and values */
    float *weights;   /* attention_weights_size floats, which forward leaves for backward */
    double dropout;
    struct random *random; /* NULL for no dropout; backward needs it as forward found it */
    struct floats *scratch;
    bool by_onednn; /* slower on posts, but it rounds as stored float models always have */
};

size_t attention_weights_size(size_t tokens, size_t heads);

/* context is [tokens x width]. */
void attention_forward(const struct attention *attention, float *context);

/* Writes d_projected, which has the shape of projected. */
void attention_backward(const struct attention *attention, const float *d_context,
                        float *d_projected);

#endif
