/* All that training keeps of its input. */
#ifndef COMMON_LEARNING_LINEAR_CORPUS_H
#define COMMON_LEARNING_LINEAR_CORPUS_H

#include "common/learning/core/verdict.h"
#include "common/learning/linear/inventory.h"
#include "common/learning/linear/options.h"

struct corpus {
    struct examples examples;
    struct inventory inventory; /* has no rows if n-grams are off */
    enum word_source source;
    unsigned ignored;
    size_t min_rows;              /* that an n-gram needs in order to be learnt */
    const struct svm_model *base; /* may be NULL */
    float (*priors)[NSCOPES];     /* the base's scores of each row */
    float *base_weights;          /* of each n-gram of the inventory, in a post */
    size_t priors_capacity;
    struct held_words words;
};

/* With `verdicts`, which may be NULL, it holds the rows there and keeps their words, so that they
 * can be scored later. The corpus needs freeing even after a failure. */
MUST_USE bool corpus_read(struct corpus *corpus, struct stream *in,
                          const struct svm_options *options, const struct svm_model *base,
                          struct verdicts *verdicts, struct error *err);

void corpus_free(struct corpus *corpus);

#endif
