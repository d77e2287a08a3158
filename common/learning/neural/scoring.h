/* Any number of windows through a finished network, in passes of a size that suits it. */
#ifndef COMMON_LEARNING_NEURAL_SCORING_H
#define COMMON_LEARNING_NEURAL_SCORING_H

#include "common/learning/neural/shard.h"

struct scoring {
    struct shard shard;
    float *logits; /* [windows x outputs] */
    size_t count;  /* of windows, with those that wait in the shard */
    size_t capacity;
};

struct scoring scoring_new(const struct network *network);

void scoring_add(struct scoring *scoring, struct window window, struct feature_row features);

/* Adds each window of a text. */
void scoring_add_text(struct scoring *scoring, struct window whole, struct feature_row features);

/* Returns the logits of the windows added since the last call, valid until the next addition. */
const float *scoring_finish(struct scoring *scoring);

void scoring_free(struct scoring *scoring);

/* The scores of some rows, [rows x outputs], for the caller to free. */
double *score_rows(const struct network *network, const struct dataset *dataset, struct subset rows,
                   size_t nthreads);

#endif
