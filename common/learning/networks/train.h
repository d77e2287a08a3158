/* From a stream of labelled rows to a model, or to out-of-fold predictions. */
#ifndef COMMON_LEARNING_NETWORKS_TRAIN_H
#define COMMON_LEARNING_NETWORKS_TRAIN_H

#include "common/learning/core/verdict.h"
#include "common/learning/neural/branch.h"

struct neural_options {
    const struct architecture *architecture;
    struct network_settings settings;
    const char *group; /* may be NULL */
    size_t nthreads;   /* 0: one a core */
    bool verbose;
    size_t nfolds;
    struct verdict_options verdicts;
};

MUST_USE bool neural_train(struct stream *in, const struct neural_options *options,
                           const char *model_path, struct error *err);

MUST_USE bool neural_cross_validate(struct stream *in, const struct neural_options *options,
                                    struct output *out, struct error *err);

#endif
