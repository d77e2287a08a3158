/* Run 4's branch: a pre-trained encoder, fine-tuned on the text as it was typed. */
#ifndef COMMON_BERT_BERT_H
#define COMMON_BERT_BERT_H

#include "common/neural/branch.h"

extern const struct architecture BERT_ARCHITECTURE;

#endif
