/* The vectors that word embeddings start from. */
#ifndef COMMON_LEARNING_NEURAL_PRETRAINED_H
#define COMMON_LEARNING_NEURAL_PRETRAINED_H

#include "common/learning/neural/embedding.h"

/* Adds the commonest pre-trained words to the vocabulary, in lower case as tokens are, and sets
 * the embedding's width, vectors, `common` and `listed`. */
MUST_USE bool pretrained_read(struct embedding *embedding, struct error *err);

#endif
