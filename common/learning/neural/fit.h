/* Trains one network: Adam on the mean cross-entropy of shuffled batches, then calibration on
 * rows that were held out of it. */
#ifndef COMMON_LEARNING_NEURAL_FIT_H
#define COMMON_LEARNING_NEURAL_FIT_H

#include "common/learning/core/learner.h"
#include "common/learning/neural/network.h"

struct network_job {
    struct fit_job fit;
    const struct dataset *dataset;
    const struct network_settings *settings;
};

/* Fails if training diverges. Free the network either way. The calibrations are by output, and
 * are left alone unless rows were held out. */
MUST_USE bool fit_network(struct network *network, struct calibration *calibrations,
                          const struct network_job *job, struct error *err);

#endif
