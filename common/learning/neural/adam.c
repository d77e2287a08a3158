#include "common/learning/neural/adam.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/learning/neural/lanes.h"

_Static_assert(NSHARDS == 2, "the loops below sum two gradients");

static const float BETA1 = 0.9F, BETA2 = 0.999F, EPSILON = 1e-7F;

/* Averages that fade are stopped here, short of the denormal numbers that some processors take
 * a hundred times longer over. */
static const float NEGLIGIBLE = 1e-30F;

/* Few enough weights to still be in the cache when they are rounded. */
enum { BLOCK = 1024 };

struct adam_step adam_step(size_t number, double rate, double weight_decay)
{
    double correction = sqrt(1 - pow(BETA2, (double)number)) / (1 - pow(BETA1, (double)number));

    return (struct adam_step){(float)(rate * correction), (float)(1 - rate * weight_decay), 1};
}

VECTORISED static void descend(struct adam_step step, float *restrict weights, float *restrict mean,
                               float *restrict variance, const float *restrict first,
                               const float *restrict second, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float gradient = (first[i] + second[i]) * step.scale;
        float m = BETA1 * mean[i] + (1 - BETA1) * gradient;
        float v = BETA2 * variance[i] + (1 - BETA2) * gradient * gradient + NEGLIGIBLE;
        float weight = step.shrink * weights[i] - step.size * m / (sqrtf(v) + EPSILON);

        mean[i] = fabsf(m) < NEGLIGIBLE ? 0 : m;
        variance[i] = v;
        weights[i] = weight;
    }
}

struct adam adam_new(float *weights, bfloat16 *rounded, size_t count)
{
    struct adam adam = {.count = count, .weights = weights, .rounded = rounded};

    adam.mean = allocate_aligned(count, sizeof(float));
    adam.variance = allocate_aligned(count, sizeof(float));
    for (size_t shard = 0; shard < NSHARDS; shard++)
        adam.gradients[shard] = allocate_aligned(count, sizeof(float));
    return adam;
}

struct adam adam_slice(const struct adam *adam, size_t start, size_t end)
{
    return (struct adam){
        .count = end - start,
        .weights = adam->weights + start,
        .rounded = adam->rounded != NULL ? adam->rounded + start : NULL,
        .mean = adam->mean + start,
        .variance = adam->variance + start,
        .gradients = {adam->gradients[0] + start, adam->gradients[1] + start},
    };
}

static size_t part_start(const struct adam *adam, size_t part)
{
    return (adam->count + BLOCK - 1) / BLOCK * part / NSHARDS * BLOCK;
}

static size_t block_length(const struct adam *adam, size_t at)
{
    return adam->count - at < BLOCK ? adam->count - at : BLOCK;
}

VECTORISED static float sum_squares(const float *first, const float *second, size_t count)
{
    float gradients[BLOCK];

    for (size_t i = 0; i < count; i++)
        gradients[i] = first[i] + second[i];
    return lanes_dot(gradients, gradients, count);
}

double adam_squares(const struct adam *adam, size_t part)
{
    double sum = 0;

    for (size_t at = part_start(adam, part); at < part_start(adam, part + 1); at += BLOCK)
        sum +=
            sum_squares(adam->gradients[0] + at, adam->gradients[1] + at, block_length(adam, at));
    return sum;
}

void adam_update(struct adam *adam, struct adam_step step, size_t part)
{
    for (size_t at = part_start(adam, part); at < part_start(adam, part + 1); at += BLOCK) {
        size_t count = block_length(adam, at);

        descend(step, adam->weights + at, adam->mean + at, adam->variance + at,
                adam->gradients[0] + at, adam->gradients[1] + at, count);
        for (size_t shard = 0; shard < NSHARDS; shard++)
            memset(adam->gradients[shard] + at, 0, count * sizeof(float));
        if (adam->rounded != NULL)
            floats_round(adam->rounded + at, adam->weights + at, count);
    }
}

void adam_free(struct adam *adam)
{
    free(adam->mean);
    free(adam->variance);
    for (size_t shard = 0; shard < NSHARDS; shard++)
        free(adam->gradients[shard]);
}

/* Slot 0 is a row of zeros, which stands for every row that was not used. */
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

struct row_adam row_adam_new(float *table, size_t nrows, size_t width)
{
    struct row_adam adam = {.table = table, .moments = allocate(2 * nrows * width, sizeof(float))};

    for (size_t shard = 0; shard < NSHARDS; shard++) {
        adam.gradients[shard] = (struct row_gradients){
            .width = width,
            .rows = allocate(nrows, sizeof(uint32_t)),
            .slot_of = allocate(nrows, sizeof(uint32_t)),
        };
        row_gradients_start(&adam.gradients[shard], 0);
    }
    return adam;
}

/* Each part takes the rows of its own shard, and the first also those that both used. */
void row_adam_update(struct row_adam *adam, struct adam_step step, size_t part)
{
    const struct row_gradients *gradients = adam->gradients;
    size_t width = gradients->width;

    for (size_t i = 0; i < gradients[part].count; i++) {
        uint32_t row = gradients[part].rows[i];
        float *moments = adam->moments + 2 * width * row;

        if (part == 0 || gradients[0].slot_of[row] == 0)
            descend(step, adam->table + width * row, moments, moments + width,
                    slot_values(&gradients[0], row), slot_values(&gradients[1], row), width);
    }
}

void row_adam_free(struct row_adam *adam)
{
    free(adam->moments);
    for (size_t shard = 0; shard < NSHARDS; shard++) {
        free(adam->gradients[shard].rows);
        free(adam->gradients[shard].slot_of);
        free(adam->gradients[shard].values.data);
    }
}
