/* A trained linear model, and its file: see bronca-model(5). */
#ifndef COMMON_LEARNING_LINEAR_MODEL_H
#define COMMON_LEARNING_LINEAR_MODEL_H

#include "common/learning/core/learner.h"
#include "common/learning/core/scaling.h"
#include "common/learning/linear/passages.h"
#include "common/learning/linear/table.h"

/* How a model came from its rows, and from its base if it had one: see base.h. */
enum regime { REGIME_FRESH, REGIME_ADAPTING, REGIME_PATCHING, NREGIMES };

/* A record of the training, stored as it is. */
struct svm_record {
    uint32_t scaling; /* enum scaling_method */
    uint32_t balanced;
    uint32_t inner_folds;
    uint32_t regime; /* enum regime */
    uint64_t seed;
    uint64_t nrows, naggressive;
    double cost, tolerance;
};

struct svm_model {
    struct model model;
    struct gram_reading reading;
    struct svm_record record;
    struct score_rule *rules; /* by output */
    struct scale *scales;
    float *feature_weights;    /* [features x outputs], of the scaled values */
    struct ngram_table ngrams; /* a column for each output, and perhaps one more for windows */
    uint32_t nexceptions;      /* of those, the ones that are whole posts */
    bool names_are_private;    /* its n-grams' names were stored without regard to privacy */
};

extern const struct learner SVM_LEARNER;

/* With rules, scales and feature weights that are all zeros, and no n-grams. */
struct svm_model *svm_model_new(const struct task *task, const struct needs *needs);

/* Gives it its indexed n-grams, in place of any that it had. */
void svm_model_set_ngrams(struct svm_model *model, struct ngram_table ngrams);

/* NULL means the default model, and so does "default" unless a file has that name. Returns NULL
 * on failure. */
struct svm_model *svm_model_open(const char *path, struct error *err);

/* As in struct learner. */
MUST_USE bool svm_model_save(struct model *model, const char *path, struct error *err);

/* For svm_model_open: reads the rules and the n-grams from an archive of format 1. */
MUST_USE bool svm_read_format1(struct svm_model *model, const struct archive *archive,
                               struct error *err);

#endif
