/* Applies a model to posts. */
#ifndef COMMON_LEARNING_LINEAR_SCORER_H
#define COMMON_LEARNING_LINEAR_SCORER_H

#include "common/learning/linear/model.h"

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
    struct gram_terms post;
    struct lookup lookups[NSCOPES];
    double blank_score; /* of a post without terms whose features are all zero */
    double *sums;       /* of the weights of the terms before each */
    size_t sums_capacity;
    struct judgement judgement; /* of the last post */
};

/* These four are as in struct learner. */
void *scorer_open(const struct model *model);
void scorer_close(void *context);
void scorer_score(void *context, const struct post *posts, size_t count, double *scores);
void scorer_explain(void *context, const struct post *posts, size_t i, size_t output,
                    struct explanation *explanation);

/* The score of the whole post under one scope's weights, as training sees it. */
double scorer_score_whole(struct scorer *scorer, enum scope scope, const struct post *post);

#endif
