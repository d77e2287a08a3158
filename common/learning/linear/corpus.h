/* All that training keeps of its input. */
#ifndef COMMON_LEARNING_LINEAR_CORPUS_H
#define COMMON_LEARNING_LINEAR_CORPUS_H

#include "common/learning/linear/inventory.h"
#include "common/learning/linear/options.h"

struct svm_corpus {
    struct trainer trainer;
    const struct svm_options *options;
    const struct examples *examples;
    struct inventory inventory; /* has no rows if n-grams are off */
    struct gram_terms terms;
    enum token_source source;
    unsigned ignored;
    size_t min_rows; /* that an n-gram needs in order to be learnt */

    struct svm_model *base; /* may be NULL */
    struct scorer *base_scorer;
    float (*priors)[NSCOPES]; /* the base's scores of each row */
    float *base_weights;      /* of each n-gram of the inventory, in a post */
    size_t npriors, priors_capacity;
};

/* The options are borrowed. NULL if the base model cannot be opened. */
struct trainer *svm_trainer_open(const struct svm_options *options, struct error *err);

#endif
