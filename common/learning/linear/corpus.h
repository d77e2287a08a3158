/* All that training keeps of its input: the linear trainer, in the terms of struct trainer. */
#ifndef COMMON_LEARNING_LINEAR_CORPUS_H
#define COMMON_LEARNING_LINEAR_CORPUS_H

#include "common/learning/linear/inventory.h"
#include "common/learning/linear/options.h"

/* What fewer different posts have may be a name or an address, and is stored only as a key. A few
 * characters are then not learnt at all, since every key of theirs could be tried. */
enum { FEWEST_TO_BE_LEGIBLE = 3 };

struct svm_corpus {
    struct trainer trainer;
    const struct svm_options *options;
    const struct examples *examples;
    struct inventory inventory; /* has no rows if n-grams are off */
    struct gram_terms terms;
    size_t min_rows;   /* that an n-gram needs in order to be learnt */
    struct base *base; /* may be NULL */
};

/* The options are borrowed. NULL if the base model cannot be opened. */
struct trainer *svm_trainer_open(const struct svm_options *options, struct error *err);

#endif
