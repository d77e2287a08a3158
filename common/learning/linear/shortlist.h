/* Picks the n-grams that a model keeps. */
#ifndef COMMON_LEARNING_LINEAR_SHORTLIST_H
#define COMMON_LEARNING_LINEAR_SHORTLIST_H

#include "common/learning/linear/corpus.h"

/* A table of all the n-grams of the corpus's base, and at most --max-ngrams others: those that
 * move the training rows' scores most. `learnt`, [n-grams x outputs], is added to the base's. */
struct ngram_table shortlist_ngrams(const struct svm_corpus *corpus, struct subset training,
                                    const float *learnt);

#endif
