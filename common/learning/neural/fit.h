/* Trains one network: Adam on the mean cross-entropy of shuffled batches, then calibration on
 * rows that were held out of it. */
#ifndef COMMON_LEARNING_NEURAL_FIT_H
#define COMMON_LEARNING_NEURAL_FIT_H

#include "common/learning/neural/network.h"

struct fit_job {
    const struct dataset *dataset;
    struct subset rows;
    const struct network_settings *settings;
    size_t nthreads;
    bool verbose;

    /* For the progress line: this is network `number`, from 0, of `count`, which are trained
     * `together` at a time. */
    size_t number, count, together;
};

/* Fails if training diverges. Free the network either way. */
MUST_USE bool fit_network(struct network *network, const struct fit_job *job, struct error *err);

#endif
