/* SentencePiece's unigram tokeniser (Kudo 2018): a word, with a mark before it, is cut into the
 * pieces whose scores have the highest sum. */
#ifndef COMMON_LEARNING_BERT_UNIGRAM_H
#define COMMON_LEARNING_BERT_UNIGRAM_H

#include "common/learning/bert/subwords.h"

void unigram_encode(const struct subwords *subwords, struct span word, struct token_ids *out);

#endif
