/* svmtrain's work, from standard input. */
#ifndef COMMON_LEARNING_LINEAR_TRAIN_H
#define COMMON_LEARNING_LINEAR_TRAIN_H

#include "common/learning/linear/options.h"

MUST_USE bool svm_train(const struct svm_options *options, const char *path, struct error *err);

/* Writes each labelled row with the verdict of a model that was trained without its fold. */
MUST_USE bool svm_cross_validate(const struct svm_options *options, struct output *out,
                                 struct error *err);

#endif
