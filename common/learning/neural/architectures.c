#include "common/learning/neural/architectures.h"

#include "common/learning/bert/bert.h"

const struct architecture *const ARCHITECTURES[] = {&CNN_ARCHITECTURE, &BILSTM_ARCHITECTURE,
                                                    &BERT_ARCHITECTURE, NULL};
