/* The branches that a network can have. */
#ifndef COMMON_LEARNING_NETWORKS_ARCHITECTURES_H
#define COMMON_LEARNING_NETWORKS_ARCHITECTURES_H

#include "common/learning/neural/branch.h"

/* In the order of ARCHITECTURES. */
#define ARCHITECTURE_CHOICES "cnn|bilstm|bert"

/* Ends with NULL. */
extern const struct architecture *const ARCHITECTURES[];

#endif
