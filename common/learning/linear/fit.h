/* From some rows of a corpus to a model. */
#ifndef COMMON_LEARNING_LINEAR_FIT_H
#define COMMON_LEARNING_LINEAR_FIT_H

#include "common/learning/linear/corpus.h"

/* The training rows must hold both classes. Returns false if the solver stalled: the model can
 * still be used, but is not the optimum. */
bool svm_fit(struct svm_model *model, const struct corpus *corpus, struct subset training,
             const struct svm_options *options, size_t nthreads);

#endif
