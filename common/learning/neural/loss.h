/* The cross-entropy of a post with its targets, summed over the heads that are known. */
#ifndef COMMON_LEARNING_NEURAL_LOSS_H
#define COMMON_LEARNING_NEURAL_LOSS_H

#include "common/learning/neural/windows.h"

/* Writes `weight` times the gradient of the logits, in their shape, and returns the loss. */
double loss_of_post(const struct task *task, struct window_logits logits, const float *targets,
                    double weight, float *d_logits);

#endif
