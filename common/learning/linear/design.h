/* The rows of a corpus as the solver wants them, and how much each block of columns counts. */
#ifndef COMMON_LEARNING_LINEAR_DESIGN_H
#define COMMON_LEARNING_LINEAR_DESIGN_H

#include "common/learning/linear/emphasis.h"
#include "common/learning/linear/solver.h"

struct design {
    const struct svm_corpus *corpus;
    const struct svm_options *options;
    enum regime regime;
    struct svm_row *rows[NSCOPES]; /* by example; filled for the training rows only */
    struct scale *scales;
    float *stretches;       /* by feature: the solver sees its scaled value times this */
    uint32_t *dense_places; /* by feature; NAME_MISSING for a sparse one */
    size_t ndense;

    float *dense, *values;
    uint16_t *numbers;
};

/* Fits the scaling to the training rows, unless there is a base to take it from. */
void design_make(struct design *design, const struct svm_corpus *corpus,
                 const struct svm_options *options, struct subset training);

/* Starts a solver on some of the training rows, with n-grams weighed by those rows alone. */
void design_start_solver(const struct design *design, enum scope scope, struct subset rows,
                         struct svm_solver *solver);

/* The weight that the solver gives to a feature's scaled value. */
double design_feature_weight(const struct design *design, const struct svm_solver *solver,
                             size_t feature);

void design_free(struct design *design);

#endif
