/* Rows that a finished network scores together, on two threads. */
#ifndef COMMON_LEARNING_NEURAL_BATCH_H
#define COMMON_LEARNING_NEURAL_BATCH_H

#include "common/learning/neural/pair.h"
#include "common/learning/neural/shard.h"

struct batch {
    size_t count; /* of rows */
    struct shard shards[NSHARDS];
    const float *logits[NSHARDS];
    struct pair *pair;
};

struct batch batch_new(const struct network *network, size_t nthreads);

/* Counts one more row, and returns the shard to put it in. */
static inline struct shard *batch_next(struct batch *batch)
{
    return &batch->shards[batch->count++ % NSHARDS];
}

bool batch_is_full(const struct batch *batch);

/* Scores the batch and empties it. Returns how many rows it had. */
size_t batch_run(struct batch *batch);

/* Of a row in the batch that was last run. */
static inline float batch_logit(const struct batch *batch, size_t row)
{
    return batch->logits[row % NSHARDS][row / NSHARDS];
}

void batch_free(struct batch *batch);

/* The scores and labels of some rows of a corpus, in their order. The caller frees them. */
struct outcome *score_examples(const struct network *network, const struct corpus *corpus,
                               struct subset rows, size_t nthreads);

#endif
