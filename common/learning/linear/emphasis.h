/* How freely the solver may use each column. A column's emphasis is the square of what it is
 * multiplied by: in Bayesian terms, the variance expected of its weight. The figures here were
 * kept only if they lowered the held-out log loss on several corpora alike. */
#ifndef COMMON_LEARNING_LINEAR_EMPHASIS_H
#define COMMON_LEARNING_LINEAR_EMPHASIS_H

#include "common/learning/linear/output_fit.h"

struct balance {
    /* A row's mean squared length in each block. Fixing them keeps hundreds of vector columns
     * from drowning the rest, and lets one range of costs suit every kind of stream. */
    double linguistic, vectors, ngrams;
    double margin;
    double usual_cost; /* where none is searched for */
};

extern const struct balance BALANCES[NREGIMES];

/* Against the other features of its block. */
double feature_emphasis(const struct svm_corpus *corpus, size_t feature);

/* One for each n-gram of the inventory, from these rows alone, given their tally and the sizes of
 * the two classes among them. The caller frees them. */
float *ngram_emphases(const struct output_fit *fit, struct subset rows,
                      const struct ngram_tally *tallies, const double sizes[2]);

#endif
