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

/* Checks that every weight is there, in its shape, and finite. */
MUST_USE bool checkpoint_open(struct checkpoint *checkpoint, const char *folder, struct error *err);

/* Accepts a zeroed struct, and one that failed to open. */
void checkpoint_close(struct checkpoint *checkpoint);

/* Fills the flat array that common/bert/layout.h describes. */
void checkpoint_read_weights(const struct checkpoint *checkpoint, float *weights);

#endif
