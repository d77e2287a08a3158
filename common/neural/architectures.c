#include "common/neural/architectures.h"

#include "common/bert/bert.h"

const struct architecture *const ARCHITECTURES[] = {&CNN_ARCHITECTURE, &BILSTM_ARCHITECTURE,
                                                    &BERT_ARCHITECTURE, NULL};
