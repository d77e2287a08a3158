/* The rows of a corpus as the solver wants them, and how much each block of columns counts. */
#ifndef COMMON_LEARNING_LINEAR_DESIGN_H
#define COMMON_LEARNING_LINEAR_DESIGN_H

#include "common/learning/linear/corpus.h"
#include "common/learning/linear/solver.h"

/* Shared by all the outputs. */
struct design {
    const struct svm_corpus *corpus;
    const struct svm_options *options;
    bool worst_part;      /* windows are always used: see passages.h */
    struct svm_row *rows; /* by example; filled for the training rows only */
    struct scale *scales;
    float *stretches;       /* by feature: the solver sees its scaled value times this */
    uint32_t *dense_places; /* by feature; NAME_MISSING for a sparse one */
    size_t ndense;

    float *dense, *values;
    uint16_t *numbers;
};

/* Fits the scaling to the training rows, unless there is a base to take it from. */
void design_make(struct design *design, const struct svm_corpus *corpus, struct subset training);

void design_free(struct design *design);

#endif
