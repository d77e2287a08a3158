/* Rows that a finished network scores together, on two threads. */
#ifndef COMMON_LEARNING_NEURAL_BATCH_H
#define COMMON_LEARNING_NEURAL_BATCH_H

#include "common/base/parallel.h"
#include "common/learning/neural/shard.h"

struct scoring_batch {
    size_t count; /* of rows */
    struct shard shards[NSHARDS];
    const float *logits[NSHARDS];
    struct crew *crew;
};

struct scoring_batch batch_new(const struct network *network, size_t nthreads);

/* Counts one more row, and returns the shard to put it in. */
static inline struct shard *batch_next(struct scoring_batch *batch)
{
    return &batch->shards[batch->count++ % NSHARDS];
}

bool batch_is_full(const struct scoring_batch *batch);

/* Scores the batch and empties it. Returns how many rows it had. */
size_t batch_run(struct scoring_batch *batch);

/* Of a row in the batch that was last run. */
static inline float batch_logit(const struct scoring_batch *batch, size_t row)
{
    return batch->logits[row % NSHARDS][row / NSHARDS];
}

void batch_free(struct scoring_batch *batch);

/* The scores and labels of some rows of a dataset, in their order. The caller frees them. */
struct outcome *score_examples(const struct network *network, const struct dataset *dataset,
                               struct subset rows, size_t nthreads);

#endif
