/* The transformer encoder of BERT (Devlin et al. 2019) and of the RoBERTa family.
 *
 *     state = dropout(norm(word + position + first segment))
 *     in each block:
 *         state = norm(state + dropout(merge(attention(project(state)))))
 *         state = norm(state + dropout(contract(gelu(expand(state)))))
 *     a text's output = the mean of its tokens' states
 *
 * The tokens of all the texts of a pass lie end to end, so no work goes to padding. We depart
 * from the papers twice. The output is the mean and not the first token's state, so that the
 * head has something to learn from at once. And the word embeddings stay as published: a small
 * corpus touches few of their rows, and they are most of the weights. */
#ifndef COMMON_LEARNING_BERT_ENCODER_H
#define COMMON_LEARNING_BERT_ENCODER_H

#include "common/learning/bert/config.h"
#include "common/learning/bert/safetensors.h"
#include "common/learning/neural/branch.h"

/* One thread's workspace. */
struct encoder;

/* The lowest blocks, with the embeddings under them, when training leaves them alone. They have no
 * dropout, so a text's states above them never change, and can be kept. */
struct frozen {
    size_t nblocks;
    struct names texts; /* the ids of those that are kept, as bytes */
    size_t *starts;     /* by text: its first token */
    bfloat16 *states;   /* [tokens x width] */
};

/* Borrows all three. `frozen` may be NULL. */
struct encoder *encoder_new(const struct bert_config *config, const struct tensor *words,
                            const struct frozen *frozen);

/* The pass's states above the frozen blocks, [tokens x width], valid until the next call. */
const float *encoder_run_frozen(struct encoder *encoder, const struct pass *pass);

void encoder_free(struct encoder *encoder);

/* Writes out [texts x width]. Each text has from 1 to bert_config_max_tokens ids. */
void encoder_forward(struct encoder *encoder, const struct pass *pass, float *out);

/* Follows a forward with the same pass, whose gradients must be zero unless it adds. */
void encoder_backward(struct encoder *encoder, const struct pass *pass, const float *d_out);

#endif
