/* Byte-pair encoding (Sennrich, Haddow and Birch 2016): a word starts as single characters, and
 * neighbours are merged in the order of a list. RoBERTa's characters stand for bytes, as in GPT-2;
 * RoBERTuito's are real ones, with SentencePiece's mark for a space. */
#ifndef COMMON_LEARNING_BERT_PAIRS_H
#define COMMON_LEARNING_BERT_PAIRS_H

#include "common/learning/bert/subwords.h"

void pairs_encode(const struct subwords *subwords, struct span text, struct token_ids *out);

#endif
