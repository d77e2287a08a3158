/* Trains a network's weights: Adam on the mean loss of shuffled batches. */
#ifndef COMMON_LEARNING_NEURAL_DESCENT_H
#define COMMON_LEARNING_NEURAL_DESCENT_H

#include "common/learning/core/learner.h"
#include "common/learning/neural/network.h"

struct network_job {
    struct fit_job fit;
    const struct dataset *dataset;
    const struct network_settings *settings;
    const struct network *base; /* NULL, or where to start from */
    char **snapshot_path; /* is set, for the caller to remove and free once its work is safe */
};

/* Whether training puts a batch norm after the branch. A base model has that folded in. */
static inline bool job_normalises(const struct network_job *job)
{
    return job->dataset->branch->output_norm > 0 && job->base == NULL;
}

/* Shuffles the rows, among which some may be repeated. */
void descend_rows(struct network *network, const struct network_job *job, struct subset rows,
                  struct random *random);

#endif
