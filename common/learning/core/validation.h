/* Cross-validation, for every learner: each post is judged by a model that never saw its fold. */
#ifndef COMMON_LEARNING_CORE_VALIDATION_H
#define COMMON_LEARNING_CORE_VALIDATION_H

#include "common/learning/core/classifier.h"
#include "common/learning/core/folds.h"

struct validation {
    struct trainer *trainer; /* prepared */
    const struct examples *examples;
    const struct post *posts; /* by example; their features are taken from the examples */
    const struct folds *folds;
    struct classifier_options classifier;
    double train_share; /* of the rows outside a fold, to train on */
    uint64_t seed;
    size_t nthreads; /* 0: one a core */

    /* Called once for each example, in no order and from any thread. */
    void (*report)(void *context, size_t row, const struct post *post, const struct result *result);
    void *context;
};

MUST_USE bool cross_validate(const struct validation *validation, struct error *err);

#endif
