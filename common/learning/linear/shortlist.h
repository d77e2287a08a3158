/* Picks the n-grams that a model keeps. */
#ifndef COMMON_LEARNING_LINEAR_SHORTLIST_H
#define COMMON_LEARNING_LINEAR_SHORTLIST_H

#include "common/learning/linear/corpus.h"
#include "common/learning/linear/solver.h"

/* Gives the model all the n-grams of the corpus's base, and at most `limit` others: those that
 * move the training rows' scores most. `learnt` is added to the base's weights. */
void shortlist_ngrams(struct svm_model *model, const struct svm_corpus *corpus,
                      struct subset training, const struct ngram_weight *const learnt[NSCOPES],
                      size_t limit);

#endif
