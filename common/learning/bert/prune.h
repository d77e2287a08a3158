/* A smaller vocabulary for a small model. A multilingual encoder is mostly the vectors of pieces
 * that Spanish never uses. */
#ifndef COMMON_LEARNING_BERT_PRUNE_H
#define COMMON_LEARNING_BERT_PRUNE_H

#include "common/learning/bert/subwords.h"

/* Keeps `wanted` of the `*vocabulary` ids, and numbers them afresh. First come the special tokens
 * and the single letters, symbols and emoji that Spanish text may hold, so that any word can be
 * spelt, even if they are more than `wanted`; then the pieces with the most `uses`, which is by id;
 * then the commonest of those that Spanish could use.
 *
 * Returns the old id of each new one, for the caller to free. */
uint32_t *subwords_prune(struct subwords *subwords, size_t *vocabulary, const uint32_t *uses,
                         size_t wanted);

#endif
