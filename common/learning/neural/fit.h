/* Makes one network: trains it, readies it for prediction, and calibrates it on rows that were
 * held out. */
#ifndef COMMON_LEARNING_NEURAL_FIT_H
#define COMMON_LEARNING_NEURAL_FIT_H

#include "common/learning/neural/descent.h"

/* Free the network either way. The calibrations are by output, and come as they should stay if
 * nothing better is found. */
MUST_USE bool fit_network(struct network *network, struct calibration *calibrations,
                          const struct network_job *job, struct error *err);

#endif
