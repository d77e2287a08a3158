/* svmpredict's work. */
#ifndef COMMON_LEARNING_LINEAR_PREDICT_H
#define COMMON_LEARNING_LINEAR_PREDICT_H

#include "common/learning/core/verdict.h"

struct svm_predict_options {
    const char *model; /* NULL: the default model */
    bool explain;
    size_t top; /* reasons or weights to show; 0: all */
    struct verdict_options verdicts;
};

/* Adds a verdict to each row of standard input. */
MUST_USE bool svm_predict(const struct svm_predict_options *options, struct output *out,
                          struct error *err);

/* Lists the model's settings and strongest weights. */
MUST_USE bool svm_list_model(const struct svm_predict_options *options, struct output *out,
                             struct error *err);

#endif
