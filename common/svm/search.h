/* Chooses the cost and the calibration on folds inside the training rows. */
#ifndef COMMON_SVM_SEARCH_H
#define COMMON_SVM_SEARCH_H

#include "common/svm/design.h"

struct choice {
    double cost;
    struct calibration calibration;
};

/* With `cost` 0, tries rising costs until the held-out likelihood stops improving. */
struct choice search_folds(const struct design *design, enum scope scope, const struct folds *folds,
                           double cost, size_t nthreads);

#endif
