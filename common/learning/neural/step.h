/* One step of training: a batch is dealt into shards, their gradients are found side by side, and
 * the weights are updated. */
#ifndef COMMON_LEARNING_NEURAL_STEP_H
#define COMMON_LEARNING_NEURAL_STEP_H

#include "common/learning/neural/descent.h"
#include "common/learning/neural/shard.h"
#include "common/learning/neural/snapshot.h"

enum { MOST_PARTS = 32 /* in which the weights are updated */ };

/* Some of a post's windows. */
struct excerpt {
    uint32_t row;
    size_t first, count;
    size_t ntokens;
};

/* One shard of the batch. */
struct shard_worker {
    struct shard shard;
    struct backprop backprop;
    struct batch_norm batch_norm;
    struct excerpt *excerpts;
    size_t count, ntokens;
    struct floats d_logits;
    double loss;
};

struct descent {
    const struct network_job *job;
    struct adam mlp, branch;
    struct row_adam table;
    struct shard_worker workers[MOST_SHARDS];
    size_t nshards, nparts;
    struct crew *crew;
    size_t batch_size;                           /* of the current batch */
    double squares, squares_by_part[MOST_PARTS]; /* of its gradients; 0 unless they are clipped */
    size_t nsteps;

    struct {
        size_t steps;
        size_t rows; /* this and the loss are sums over the epoch */
        double loss;
    } done;
    struct snapshot snapshot;
    size_t nlasting; /* of its parts: those that matter once training is over */
    size_t resumed_at;
    double started, snapshot_due;
};

/* The job and nsteps must be set. */
void descent_start(struct descent *descent, struct network *network, struct random *random);

void descent_step(struct descent *descent, struct subset batch);

void descent_end(struct descent *descent);

#endif
