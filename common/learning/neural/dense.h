/* A fully connected layer, whose weights lie in a flat array and gradients in its twin. */
#ifndef COMMON_LEARNING_NEURAL_DENSE_H
#define COMMON_LEARNING_NEURAL_DENSE_H

#include <stdbool.h>

#include "common/base/random.h"

enum activation { ACTIVATION_NONE, ACTIVATION_RELU, ACTIVATION_SOFTMAX };

struct dense {
    size_t inputs, outputs;
    enum activation activation;
    size_t kernel; /* where its [inputs x outputs] weights start */
    size_t bias;   /* and its [outputs] */
};

/* Lays a layer out at *nweights, and moves that past it. */
struct dense dense_place(size_t inputs, size_t outputs, enum activation activation,
                         size_t *nweights);

/* Glorot's uniform kernel; the bias is left at zero. */
void dense_initialise(const struct dense *layer, float *weights, struct random *random);

/* The values around a layer, for `rows` examples. */
struct dense_values {
    size_t rows;
    const float *in; /* [rows x inputs] */
    float *out;      /* [rows x outputs] */
    float *d_out;    /* backward reads and spoils it */
    float *d_in;     /* backward writes it, unless it is NULL */
    bool in_order;   /* forward uses product_run_small */
};

void dense_forward(const struct dense *layer, const float *weights, struct dense_values values);

/* Adds to the gradients. */
void dense_backward(const struct dense *layer, const float *weights, float *gradients,
                    struct dense_values values);

#endif
