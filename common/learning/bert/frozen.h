/* Keeps the states above the frozen blocks, so that all the epochs and folds compute them once. */
#ifndef COMMON_LEARNING_BERT_FROZEN_H
#define COMMON_LEARNING_BERT_FROZEN_H

#include "common/learning/bert/encoder.h"

/* Does nothing if the states would take over a gigabyte. */
void frozen_fill(struct frozen *frozen, const struct bert_config *config,
                 const struct tensor *words, const struct branch_weights *weights,
                 const struct texts *windows, size_t nthreads);

void frozen_free(struct frozen *frozen);

#endif
