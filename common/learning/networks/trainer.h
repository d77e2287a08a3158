/* The networks as a trainer. */
#ifndef COMMON_LEARNING_NETWORKS_TRAINER_H
#define COMMON_LEARNING_NETWORKS_TRAINER_H

#include "common/learning/core/learner.h"
#include "common/learning/neural/branch.h"

/* The settings are borrowed. Close it with trainer_close. */
struct trainer *network_trainer_new(const struct architecture *architecture,
                                    const struct network_settings *settings);

#endif
