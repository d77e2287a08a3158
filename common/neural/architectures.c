#include "common/neural/architectures.h"

const struct architecture *const ARCHITECTURES[] = {&CNN_ARCHITECTURE, &BILSTM_ARCHITECTURE, NULL};
