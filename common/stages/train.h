/* From a stream of labelled rows to a model, or to out-of-fold predictions, for every learner. */
#ifndef COMMON_STAGES_TRAIN_H
#define COMMON_STAGES_TRAIN_H

#include "common/formats/stream/verdict_writer.h"
#include "common/learning/core/folds.h"

struct training_options {
    size_t nfolds;           /* 0: train one model, unless there is a column of folds */
    const char *fold_column; /* the user's own folds; may be NULL, as may the next two */
    const char *group;       /* a column whose equal cells must share a fold */
    const char *teacher;     /* the prefix of a predictor to learn from where labels are missing */
    double train_share;
    size_t seed;
    size_t nthreads; /* 0: one a core */
    struct verdict_options verdicts;
};

#define TRAINING_DEFAULTS                                                                          \
    {                                                                                              \
        .train_share = 1, .seed = DEFAULT_SEED, .verdicts = VERDICT_DEFAULTS                       \
    }

static inline bool training_validates(const struct training_options *options)
{
    return options->nfolds > 0 || options->fold_column != NULL;
}

/* Reads standard input. In cross-validation it writes each labelled row to `out` with the verdict
 * of a model trained without its fold; otherwise it saves a model at `model_path`. */
MUST_USE bool train_stream(struct trainer *trainer, const struct training_options *options,
                           const char *model_path, struct output *out, struct error *err);

#endif
