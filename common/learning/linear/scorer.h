/* Applies a linear model to posts: its context, in the terms of struct learner. */
#ifndef COMMON_LEARNING_LINEAR_SCORER_H
#define COMMON_LEARNING_LINEAR_SCORER_H

#include "common/learning/linear/model.h"

enum { CONTEXT_PATTERNS = NPATTERNS - FIRST_IN_CONTEXT };

struct scorer {
    const struct svm_model *model;
    double *blank_scores; /* by output: what the features add when they are all zero */

    /* The sums of the n-grams that depend on a word alone, for words met lately. An entry is a
     * word's hash and then a sum for each column. */
    union remembered {
        uint64_t mark;
        double sum;
    } * words;
    size_t nwords, word_size;

    /* Of the last post. */
    struct gram_terms terms;
    uint32_t (*rows)[CONTEXT_PATTERNS]; /* of each term's other n-grams */
    double (*sums)[WEIGHT_LANES];       /* of the terms before each, in some of the columns */
    size_t rows_capacity, sums_capacity;
    size_t first_column;          /* of those */
    double peaks[WEIGHT_LANES];   /* of their windows */
    enum passage_use peaks_use;   /* PASSAGES_NEVER until they have been found */
    struct judgement *judgements; /* by output */
    double *feature_scores;       /* by output */
};

void *scorer_open(const struct model *common);
void scorer_close(void *context);
void scorer_score(void *context, const struct post *posts, size_t count, double *scores);
void scorer_explain(void *context, const struct post *posts, size_t i, size_t output,
                    struct explanation *explanation);

/* The running sums of the last post's terms in the lanes around a column, until the next call. */
struct term_sums scorer_sums(struct scorer *scorer, size_t column);

#endif
