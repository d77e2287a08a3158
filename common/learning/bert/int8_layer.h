/* A dense layer with 8-bit weights and inputs.
 *
 * Each output has a scale for its weights, and each token a range for its inputs, so no token's
 * result depends on another's. A few of a transformer's inputs are tens of times the rest, and
 * would take up that whole range. So each input is first centred and scaled, by what a sample
 * shows, and the bias and weights make up for it (Xiao et al. 2023; Wei et al. 2023). */
#ifndef COMMON_LEARNING_BERT_INT8_LAYER_H
#define COMMON_LEARNING_BERT_INT8_LAYER_H

#include "common/learning/bert/layout.h"
#include "common/learning/neural/product_int8.h"

struct int8_layer {
    size_t inputs, outputs;
    size_t depth, breadth;         /* the same, filled out to multiples of INT8_BLOCK */
    int8_t *matrix;                /* [depth x breadth], packed */
    float *centres, *factors;      /* [inputs] */
    float *scales, *sums, *biases; /* [outputs]; a sum is that of the output's weights */
};

/* A token's inputs are about low + step * their bytes. */
struct int8_range {
    float low, step;
};

/* Where the next layer's numbers start. */
struct int8_place {
    size_t bytes, floats;
};

/* Lays a layer out at `next`, and moves that past it. With NULL arrays it only measures. */
struct int8_layer int8_layer_place(const struct linear_layout *shape, int8_t *bytes, float *floats,
                                   struct int8_place *next);

/* Fills a zeroed layer from float weights, given a sample [tokens x inputs] of what it reads. */
void int8_layer_fit(const struct int8_layer *layer, const struct linear_layout *shape,
                    const float *weights, const float *sample, size_t tokens);

/* The way back: writes float weights that do what the layer does. */
void int8_layer_widen(const struct int8_layer *layer, const struct linear_layout *shape,
                      float *weights);

/* Writes one token's bytes, [inputs]; the weights of the rest of its row are 0. `room` is for as
 * many floats. */
struct int8_range int8_layer_put(const struct int8_layer *layer, const float *inputs, float *room,
                                 uint8_t *bytes);

/* Writes one token's outputs from its row of the product. */
void int8_layer_get(const struct int8_layer *layer, const int32_t *row, struct int8_range range,
                    float *outputs);

/* Rounds values to bytes of at most 127 either way, and returns what a 1 stands for. */
float int8_round(const float *values, size_t count, int8_t *bytes);

#endif
