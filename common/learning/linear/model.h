/* A trained SVM, and its file: see bronca-model(5). */
#ifndef COMMON_LEARNING_LINEAR_MODEL_H
#define COMMON_LEARNING_LINEAR_MODEL_H

#include "common/learning/core/learner.h"
#include "common/learning/core/scaling.h"
#include "common/learning/linear/lookup.h"

/* A model has two sets of weights. One judges a post whole. The other, which reads n-grams
 * alone, judges each passage of a long post, where rates over the whole would hide an insult. */
enum scope { SCOPE_POST, SCOPE_PASSAGE, NSCOPES };

/* How a model came from its rows, and from its base if it had one. */
enum regime {
    REGIME_FRESH,
    /* The rows are a fair sample. What the base relies on is what most needs adjusting. */
    REGIME_ADAPTING,
    /* The rows were picked because the base gets them wrong. Taken for a fair sample, they would
     * teach that insults are harmless; so only what is peculiar to them is learnt. */
    REGIME_PATCHING,
    NREGIMES,
};

/* Stored as it is. */
struct svm_settings {
    double biases[NSCOPES];
    double length_penalty; /* taken off a passage's score each time the post's length doubles */
    struct calibration calibration;
    uint32_t positive_label;
    uint32_t word_source;    /* enum token_source */
    uint32_t ignored;        /* IGNORE_ bits */
    uint32_t passages_above; /* a post of more terms is also judged by passage; 0: never */

    /* The rest is a record of the training. */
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
    struct svm_settings settings;
    struct scale *scales;
    float *feature_weights; /* of the scaled values */
    size_t nngrams;
    struct buffer ngram_names; /* end to end, with WORD_SLACK bytes reserved */
    float *ngram_weights[NSCOPES];
    struct lookup lookups[NSCOPES];
};

extern const struct learner SVM_LEARNER;

struct svm_model *svm_model_new(const struct task *task);

/* Readies a model whose settings and weights are in place. */
void svm_model_finish(struct svm_model *model);

/* NULL means the default model, and so does "default" unless a file has that name. Returns NULL
 * on failure. */
struct svm_model *svm_model_open(const char *path, struct error *err);

#endif
