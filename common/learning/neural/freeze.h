/* From a trained network to one that predicts. */
#ifndef COMMON_LEARNING_NEURAL_FREEZE_H
#define COMMON_LEARNING_NEURAL_FREEZE_H

#include "common/learning/neural/descent.h"

/* Fixes the batch norm, forgets what is private, and compresses the branch. `shuffled` are the
 * rows that it was trained on. */
void network_freeze(struct network *network, const struct network_job *job, struct subset shuffled);

#endif
