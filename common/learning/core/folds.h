/* Folds for cross-validation. They depend only on the labels, texts, groups and seed, so every
 * learner gets the same ones and their predictions can be compared or combined row by row. */
#ifndef COMMON_LEARNING_CORE_FOLDS_H
#define COMMON_LEARNING_CORE_FOLDS_H

#include "common/learning/core/examples.h"

enum { DEFAULT_SEED = 1, MAX_FOLDS = 1000 };

struct folds {
    size_t count;
    struct subset whole; /* borrowed */
    uint32_t *fold_of;   /* from 0, for each position in whole */
};

/* Deals `whole` into nfolds parts with about equal shares of each class. Rows with the same
 * text or group stay together. Refuses folds that are not sound, but they need freeing either way.
 */
MUST_USE bool folds_make(struct folds *folds, const struct examples *examples, struct subset whole,
                         size_t nfolds, uint64_t seed, struct error *err);

/* Whether no fold is empty, or leaves only one class to train on. */
bool folds_are_sound(const struct folds *folds, const struct examples *examples);

/* The rows outside and inside one fold, in the order of whole. The caller frees their rows. */
void folds_split(const struct folds *folds, size_t fold, struct subset *training,
                 struct subset *held_out);

/* Keeps a share of each class, in order. With one seed, a smaller share is part of a larger. */
void subset_thin(struct subset *subset, const struct examples *examples, double share,
                 uint64_t seed);

void folds_free(struct folds *folds);

#endif
