#include "common/learning/neural/adam.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/learning/neural/lanes.h"

static const float BETA1 = 0.9F, BETA2 = 0.999F, EPSILON = 1e-7F;

/* Averages that fade are stopped here, short of the denormal numbers that some processors take
 * a hundred times longer over. */
static const float NEGLIGIBLE = 1e-30F;

/* Few enough weights to still be in the cache when they are rounded. */
enum { BLOCK = 1024 };

struct adam_step adam_step(size_t number, double rate, double weight_decay)
{
    double correction = sqrt(1 - pow(BETA2, (double)number)) / (1 - pow(BETA1, (double)number));

    return (struct adam_step){(float)(rate * correction), (float)(1 - rate * weight_decay),
                              .scale = 1};
}

VECTORISED static void descend(struct adam_step step, float *restrict weights, float *restrict mean,
                               float *restrict variance, const float *restrict gradients,
                               size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float gradient = gradients[i] * step.scale;
        float m = BETA1 * mean[i] + (1 - BETA1) * gradient;
        float v = BETA2 * variance[i] + (1 - BETA2) * gradient * gradient + NEGLIGIBLE;
        float weight = step.shrink * weights[i] - step.size * m / (sqrtf(v) + EPSILON);

        mean[i] = fabsf(m) < NEGLIGIBLE ? 0 : m;
        variance[i] = v;
        weights[i] = weight;
    }
}

struct adam adam_new(float *weights, bfloat16 *rounded, size_t count, size_t nshards)
{
    struct adam adam = {.nshards = nshards, .count = count, .weights = weights, .rounded = rounded};

    adam.mean = allocate_aligned(count, sizeof(float));
    adam.variance = allocate_aligned(count, sizeof(float));
    for (size_t shard = 0; shard < nshards; shard++)
        adam.gradients[shard] = allocate_aligned(count, sizeof(float));
    return adam;
}

struct adam adam_slice(const struct adam *adam, size_t start, size_t end)
{
    struct adam slice = {
        .count = end - start,
        .weights = adam->weights + start,
        .rounded = adam->rounded != NULL ? adam->rounded + start : NULL,
        .mean = adam->mean + start,
        .variance = adam->variance + start,
        .nshards = adam->nshards,
    };

    for (size_t shard = 0; shard < adam->nshards; shard++)
        slice.gradients[shard] = adam->gradients[shard] + start;
    return slice;
}

static size_t part_start(const struct adam *adam, size_t number, size_t count)
{
    return (adam->count + BLOCK - 1) / BLOCK * number / count * BLOCK;
}

static size_t block_length(const struct adam *adam, size_t at)
{
    return adam->count - at < BLOCK ? adam->count - at : BLOCK;
}

static void gather_block(const struct adam *adam, size_t at)
{
    for (size_t shard = 1; shard < adam->nshards; shard++) {
        floats_add(adam->gradients[0] + at, adam->gradients[shard] + at, block_length(adam, at));
        memset(adam->gradients[shard] + at, 0, block_length(adam, at) * sizeof(float));
    }
}

VECTORISED static float sum_squares(const float *values, size_t count)
{
    return lanes_dot(values, values, count);
}

double adam_gather(const struct adam *adam, struct adam_part part)
{
    size_t end = part_start(adam, part.number + 1, part.count);
    double sum = 0;

    for (size_t at = part_start(adam, part.number, part.count); at < end; at += BLOCK) {
        gather_block(adam, at);
        sum += sum_squares(adam->gradients[0] + at, block_length(adam, at));
    }
    return sum;
}

void adam_update(struct adam *adam, struct adam_step step, struct adam_part part)
{
    size_t end = part_start(adam, part.number + 1, part.count);

    for (size_t at = part_start(adam, part.number, part.count); at < end; at += BLOCK) {
        size_t count = block_length(adam, at);

        if (!step.gathered)
            gather_block(adam, at);
        descend(step, adam->weights + at, adam->mean + at, adam->variance + at,
                adam->gradients[0] + at, count);
        memset(adam->gradients[0] + at, 0, count * sizeof(float));
        if (adam->rounded != NULL)
            floats_round(adam->rounded + at, adam->weights + at, count);
    }
}

void adam_free(struct adam *adam)
{
    free(adam->mean);
    free(adam->variance);
    for (size_t shard = 0; shard < adam->nshards; shard++)
        free(adam->gradients[shard]);
}

/* Slots count from 1. */
static float *slot_values(const struct row_gradients *gradients, uint32_t row)
{
    return gradients->values.data + gradients->slot_of[row] * gradients->width;
}

void row_gradients_start(struct row_gradients *gradients, size_t most)
{
    while (gradients->count > 0)
        gradients->slot_of[gradients->rows[--gradients->count]] = 0;
    floats_reserve(&gradients->values, (most + 1) * gradients->width);
}

float *row_gradients_at(struct row_gradients *gradients, uint32_t row)
{
    if (gradients->slot_of[row] == 0) {
        gradients->rows[gradients->count++] = row;
        gradients->slot_of[row] = (uint32_t)gradients->count;
        memset(slot_values(gradients, row), 0, gradients->width * sizeof(float));
    }
    return slot_values(gradients, row);
}

struct row_adam row_adam_new(float *table, size_t nrows, size_t width, size_t nshards)
{
    struct row_adam adam = {
        .nshards = nshards, .table = table, .moments = allocate(2 * nrows * width, sizeof(float))};

    for (size_t shard = 0; shard < nshards; shard++) {
        adam.gradients[shard] = (struct row_gradients){
            .width = width,
            .rows = allocate(nrows, sizeof(uint32_t)),
            .slot_of = allocate(nrows, sizeof(uint32_t)),
        };
        row_gradients_start(&adam.gradients[shard], 0);
    }
    return adam;
}

/* Each row is left to the first shard that used it. */
void row_adam_update(struct row_adam *adam, struct adam_step step, size_t shard)
{
    const struct row_gradients *gradients = adam->gradients;
    size_t width = gradients->width;

    for (size_t i = 0; i < gradients[shard].count; i++) {
        uint32_t row = gradients[shard].rows[i];
        float *moments = adam->moments + 2 * width * row,
              *sum = slot_values(&gradients[shard], row);
        size_t first = 0;

        while (gradients[first].slot_of[row] == 0)
            first++;
        if (first < shard)
            continue;
        for (size_t later = shard + 1; later < adam->nshards; later++)
            if (gradients[later].slot_of[row] != 0)
                floats_add(sum, slot_values(&gradients[later], row), width);
        descend(step, adam->table + width * row, moments, moments + width, sum, width);
    }
}

void row_adam_free(struct row_adam *adam)
{
    free(adam->moments);
    for (size_t shard = 0; shard < adam->nshards; shard++) {
        free(adam->gradients[shard].rows);
        free(adam->gradients[shard].slot_of);
        free(adam->gradients[shard].values.data);
    }
}
