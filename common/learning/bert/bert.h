/* Run 4's branch: a pre-trained encoder, fine-tuned. */
#ifndef COMMON_LEARNING_BERT_BERT_H
#define COMMON_LEARNING_BERT_BERT_H

#include "common/learning/neural/branch.h"

extern const struct architecture BERT_ARCHITECTURE;

/* Whether a folder's configuration and tokeniser can be used. Its weights need not be there. */
MUST_USE bool bert_check_checkpoint(const char *folder, struct error *err);

#endif
