/* A pre-trained encoder, in a folder as Hugging Face publishes it: see bronca-checkpoint(5). */
#ifndef COMMON_LEARNING_BERT_CHECKPOINT_H
#define COMMON_LEARNING_BERT_CHECKPOINT_H

#include "common/learning/bert/config.h"
#include "common/learning/bert/safetensors.h"
#include "common/learning/bert/subwords.h"

struct checkpoint {
    struct bert_config config;
    struct subwords subwords;
    struct tensor words; /* [vocabulary x width] */
    struct safetensors file;
};

/* Reads the configuration and the tokeniser. */
MUST_USE bool checkpoint_open(struct checkpoint *checkpoint, const char *folder, struct error *err);

/* Then opens the file of weights and sets `words`, after checking that every weight is there, in
 * its shape, and finite. It can be closed and opened again, to save memory. */
MUST_USE bool checkpoint_open_weights(struct checkpoint *checkpoint, const char *folder,
                                      struct error *err);
void checkpoint_close_weights(struct checkpoint *checkpoint);

/* Accepts a zeroed struct, and one that failed to open. */
void checkpoint_close(struct checkpoint *checkpoint);

/* Fills the flat array of layout.h, for a shape that may have fewer blocks and positions. */
void checkpoint_read_weights(const struct checkpoint *checkpoint, const struct bert_config *shape,
                             float *weights);

#endif
