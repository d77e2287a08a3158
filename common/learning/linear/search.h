/* Chooses the cost and the calibration on folds inside the training rows. */
#ifndef COMMON_LEARNING_LINEAR_SEARCH_H
#define COMMON_LEARNING_LINEAR_SEARCH_H

#include "common/learning/linear/design.h"

struct choice {
    double cost;
    struct calibration calibration;
};

/* Costs, each so many times the one before. */
struct ladder {
    double first, step;
    int count;
    double slack; /* a higher cost is taken while it adds less than this to the log loss */
};

/* Climbs the ladder until the held-out likelihood stops improving. */
struct choice search_folds(const struct design *design, enum scope scope, const struct folds *folds,
                           struct ladder ladder, size_t nthreads);

#endif
