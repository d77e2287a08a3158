/* From some rows of a corpus to a model. */
#ifndef COMMON_LEARNING_LINEAR_FIT_H
#define COMMON_LEARNING_LINEAR_FIT_H

#include "common/learning/linear/corpus.h"

/* As in struct trainer. */
struct model *svm_fit(struct trainer *trainer, const struct fit_job *job, struct error *err);

#endif
