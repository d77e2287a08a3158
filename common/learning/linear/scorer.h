/* Applies a model to posts. */
#ifndef COMMON_LEARNING_LINEAR_SCORER_H
#define COMMON_LEARNING_LINEAR_SCORER_H

#include "common/learning/linear/lookup.h"

/* A score, and what it was taken from. */
struct judgement {
    double score;
    enum scope scope;
    double bias;
    size_t first, end; /* the terms that count */
    double factor;     /* by which their n-grams' weights were multiplied */
};

struct scorer {
    const struct svm_model *model;
    struct svm_post post;
    struct lookup lookups[NSCOPES]; /* built when first needed */
    double blank_score;             /* of a post without terms whose features are all zero */
    double *sums;                   /* of the weights of the terms before each */
    size_t sums_capacity;
};

/* The model is borrowed. */
void scorer_start(struct scorer *scorer, const struct svm_model *model);

/* A model without n-grams does not look at the words. */
struct judgement scorer_judge(struct scorer *scorer, struct feature_row features,
                              const struct words *words);

/* The score of the whole post under one scope's weights, as training sees it. */
double scorer_score_whole(struct scorer *scorer, enum scope scope, struct feature_row features,
                          const struct words *words);

/* Accepts a zeroed struct. */
void scorer_free(struct scorer *scorer);

#endif
