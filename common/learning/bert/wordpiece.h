/* BERT's tokeniser (Devlin et al. 2019): each word is cut into the longest known pieces, from
 * the left. */
#ifndef COMMON_LEARNING_BERT_WORDPIECE_H
#define COMMON_LEARNING_BERT_WORDPIECE_H

#include "common/learning/bert/subwords.h"

/* Appends text with the rules applied, and with spaces around what must be a word by itself. */
void wordpiece_normalize(const struct subword_rules *rules, struct span text, struct buffer *out);

void wordpiece_encode(const struct subwords *subwords, struct span word, struct token_ids *out);

#endif
