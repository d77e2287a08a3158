/* Run 4's branch: a pre-trained encoder, fine-tuned on the text as it was typed. */
#ifndef COMMON_LEARNING_BERT_BERT_H
#define COMMON_LEARNING_BERT_BERT_H

#include "common/learning/neural/branch.h"

extern const struct architecture BERT_ARCHITECTURE;

#endif
