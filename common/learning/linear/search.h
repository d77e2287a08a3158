/* Tries costs for one head on folds inside the training rows. */
#ifndef COMMON_LEARNING_LINEAR_SEARCH_H
#define COMMON_LEARNING_LINEAR_SEARCH_H

#include "common/learning/linear/output_fit.h"

/* Costs, each so many times the one before. */
struct ladder {
    double first, step;
    int count;
    double slack; /* a higher cost is taken while it adds less than this to the log loss */
};

/* The best cost, and what its models said of the rows that they had not seen. */
struct finding {
    double cost;
    struct outcomes outcomes;     /* only the head's scores are set */
    struct long_post *long_posts; /* of a binary head, when windows may be wanted */
    size_t nlong;
};

struct search_plan {
    const struct design *design;
    const struct head *head;
    enum regime regime;
    const struct folds *folds; /* of rows where the head is known */
    struct ladder ladder;
    bool tries_windows;
    size_t nthreads;
};

/* Climbs the ladder until the held-out likelihood stops improving. */
struct finding search_folds(const struct search_plan *plan);

void finding_free(struct finding *finding);

#endif
