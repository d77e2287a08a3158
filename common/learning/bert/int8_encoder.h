/* The encoder of encoder.h with 8-bit products, for prediction. A text's output is the same, to the
 * last bit, in any batch and on any processor. */
#ifndef COMMON_LEARNING_BERT_INT8_ENCODER_H
#define COMMON_LEARNING_BERT_INT8_ENCODER_H

#include "common/learning/bert/config.h"
#include "common/learning/bert/safetensors.h"
#include "common/learning/neural/texts.h"

/* Models store both arrays. The floats are the embeddings' part of layout.h, and then for each
 * block the numbers of its four layers and its two norms. */
struct int8_weights {
    int8_t *bytes;
    float *floats;
};

void int8_weights_measure(const struct bert_config *config, size_t *nbytes, size_t *nfloats);

/* From the flat array of layout.h, and some texts like those that it will read. The caller frees
 * both arrays. */
struct int8_weights int8_weights_fit(const struct bert_config *config, const struct tensor *words,
                                     const float *values, const struct texts *sample);

/* Fills the flat array of layout.h. */
void int8_weights_widen(const struct bert_config *config, struct int8_weights weights,
                        float *values);

/* One thread's workspace. Borrows all three. */
struct int8_encoder *int8_encoder_new(const struct bert_config *config, const struct tensor *words,
                                      struct int8_weights weights);

/* As encoder_forward. */
void int8_encoder_forward(struct int8_encoder *encoder, const struct texts *texts, float *out);

/* Accepts NULL. */
void int8_encoder_free(struct int8_encoder *encoder);

#endif
