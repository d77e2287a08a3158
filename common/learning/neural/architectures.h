/* The branches that a network can have. */
#ifndef COMMON_LEARNING_NEURAL_ARCHITECTURES_H
#define COMMON_LEARNING_NEURAL_ARCHITECTURES_H

#include "common/learning/neural/branch.h"

/* In the order of ARCHITECTURES. */
#define ARCHITECTURE_CHOICES "cnn|bilstm|bert"

/* Ends with NULL. */
extern const struct architecture *const ARCHITECTURES[];

extern const struct architecture CNN_ARCHITECTURE, BILSTM_ARCHITECTURE;

/* The settings that the paper's two networks have in common. */
#define WORD_NETWORK_DEFAULTS                                                                      \
    .max_tokens = 500, .common_words = 50000, .word_dropout = 0.35, .narrow_width = 10,            \
    .hidden_width = 32, .feature_dropout = 0.2, .epochs = 10, .batch_size = 32, .head_rate = 1e-3, \
    .weight_decay = 0.5, .held_out = 0.1

#endif
