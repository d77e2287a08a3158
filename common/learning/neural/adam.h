/* Adam (Kingma and Ba 2015) as Keras computes it, with AdamW's decoupled weight decay.
 *
 * A batch is cut into shards by its size alone, each with gradients of its own, which are summed
 * in order. So the result does not depend on how many threads worked on them. */
#ifndef COMMON_LEARNING_NEURAL_ADAM_H
#define COMMON_LEARNING_NEURAL_ADAM_H

#include "common/learning/neural/floats.h"

enum { MOST_SHARDS = 16 };

/* One of some jobs that share an array between them. */
struct adam_part {
    size_t number, count;
};

struct adam_step {
    float size;    /* the rate, corrected for the averages' start at zero */
    float shrink;  /* what is left of a weight after decay */
    float scale;   /* of the gradients: 1, unless they are clipped */
    bool gathered; /* adam_gather has been run on them */
};

/* `number` counts from 1. */
struct adam_step adam_step(size_t number, double rate, double weight_decay);

/* The optimiser of a flat array of weights, which it borrows. */
struct adam {
    size_t count;
    float *weights;
    bfloat16 *rounded; /* NULL, or a twin of the weights to keep up to date */
    float *mean, *variance;
    size_t nshards;
    float *gradients[MOST_SHARDS];
};

struct adam adam_new(float *weights, bfloat16 *rounded, size_t count, size_t nshards);

/* A view of the weights from `start` up to `end`, to update at their own rate. Not to be freed. */
struct adam adam_slice(const struct adam *adam, size_t start, size_t end);

/* Moves a part of every shard's gradients into the first's, and returns the sum of their squares.
 */
double adam_gather(const struct adam *adam, struct adam_part part);

/* Updates a part of the weights, and zeroes its gradients. */
void adam_update(struct adam *adam, struct adam_step step, struct adam_part part);

void adam_free(struct adam *adam);

/* One shard's gradient of the few rows of a table that it used. */
struct row_gradients {
    size_t width;
    size_t count;
    uint32_t *rows;    /* [count] */
    uint32_t *slot_of; /* for every row of the table: its place in `rows` plus one, or 0 */
    struct floats values;
};

/* Forgets the rows, and makes room for `most` of them. */
void row_gradients_start(struct row_gradients *gradients, size_t most);

/* A row's gradient, zero when first asked for. */
float *row_gradients_at(struct row_gradients *gradients, uint32_t row);

/* The optimiser of a table, such as word embeddings. A row that a batch did not use stands
 * still, and so do its averages. */
struct row_adam {
    float *table;
    float *moments; /* for each row, its mean and then its variance */
    size_t nshards;
    struct row_gradients gradients[MOST_SHARDS];
};

struct row_adam row_adam_new(float *table, size_t nrows, size_t width, size_t nshards);

/* Call it for every shard. */
void row_adam_update(struct row_adam *adam, struct adam_step step, size_t shard);

void row_adam_free(struct row_adam *adam);

#endif
