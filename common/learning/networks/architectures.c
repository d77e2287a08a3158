#include "common/learning/networks/architectures.h"

#include "common/learning/bert/bert.h"
#include "common/learning/neural/embedding.h"

const struct architecture *const ARCHITECTURES[] = {&CNN_ARCHITECTURE, &BILSTM_ARCHITECTURE,
                                                    &BERT_ARCHITECTURE, NULL};
