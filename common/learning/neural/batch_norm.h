/* Centres and spreads an encoder's outputs: batch normalisation (Ioffe and Szegedy 2015).
 *
 * A pre-trained encoder gives all texts nearly the same output: in XLM-RoBERTa's, one number is
 * always about 18 and most vary by 0.02. A head would spend much of a short training on that,
 * and scaling just once is not enough, since one step can move the mean by many deviations. */
#ifndef COMMON_LEARNING_NEURAL_BATCH_NORM_H
#define COMMON_LEARNING_NEURAL_BATCH_NORM_H

#include "common/learning/neural/floats.h"

/* Follows a series of batches, each [rows x width] with at least one row. */
struct batch_norm {
    size_t width;
    size_t rows;             /* of the last batch; 0 before the first */
    double share;            /* of each of them in the statistics; the rest is the past's */
    double *mean, *variance; /* [width] */
    struct floats standard;  /* the last batch, in deviations from the mean */
    struct floats d_in;
};

struct batch_norm batch_norm_new(size_t width);
void batch_norm_free(struct batch_norm *batch_norm);

/* In place. */
void batch_norm_forward(struct batch_norm *batch_norm, float *values, size_t rows);

/* The gradient of the last batch as it came in, valid until the next call. */
const float *batch_norm_backward(struct batch_norm *batch_norm, const float *d_out);

/* Changes the gain and bias that made the last batch, so that they normalise it too. */
void batch_norm_fold(const struct batch_norm *batch_norm, float *gain, float *bias);

#endif
