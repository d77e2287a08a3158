#include "common/learning/bert/int8_layer.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/learning/neural/bfloat16.h"
#include "common/learning/neural/lanes.h"

/* Adding it to a small number leaves the nearest whole one in the low bits. */
static const float ROUNDER = 0x1.8p23F;

static size_t filled_out(size_t count)
{
    return (count + INT8_BLOCK - 1) / INT8_BLOCK * INT8_BLOCK;
}

struct int8_layer int8_layer_place(const struct linear_layout *shape, int8_t *bytes, float *floats,
                                   struct int8_place *next)
{
    struct int8_layer layer = {shape->inputs, shape->outputs, filled_out(shape->inputs),
                               .breadth = filled_out(shape->outputs)};

    if (bytes != NULL) {
        layer.matrix = bytes + next->bytes;
        layer.centres = floats + next->floats;
        layer.factors = layer.centres + layer.inputs;
        layer.scales = layer.factors + layer.inputs;
        layer.sums = layer.scales + layer.outputs;
        layer.biases = layer.sums + layer.outputs;
    }
    next->bytes += layer.depth * layer.breadth;
    next->floats += 2 * layer.inputs + 3 * layer.outputs;
    return layer;
}

ALWAYS_INLINE uint8_t nearest_byte(float value)
{
    float shifted = value + ROUNDER;

    return (uint8_t)load_u32(&shifted);
}

VECTORISED static float round_symmetric(const float *restrict values, size_t count,
                                        int8_t *restrict bytes)
{
    uint32_t largest = 0; /* sizes are ordered as their bits are */

    for (size_t i = 0; i < count; i++) {
        uint32_t size = load_u32(&values[i]) & INT32_MAX;

        largest = size > largest ? size : largest;
    }

    float scale = fmaxf(float_from_bits(largest) / INT8_MAX, 1e-20F), inverse = 1 / scale;

    for (size_t i = 0; i < count; i++)
        bytes[i] = (int8_t)nearest_byte(values[i] * inverse);
    return scale;
}

float int8_round(const float *values, size_t count, int8_t *bytes)
{
    return round_symmetric(values, count, bytes);
}

/* The root mean square by which each column strays from its centre, plus a part of the mean of
 * those: an input that was quiet in the sample may yet speak. The caller frees it. */
VECTORISED static float *deviations_of(const float *matrix, size_t rows, size_t columns,
                                       const float *centres)
{
    float *deviations = allocate(columns, sizeof *deviations);

    for (const float *row = matrix; row < matrix + rows * columns; row += columns)
        for (size_t i = 0; i < columns; i++)
            deviations[i] += (row[i] - centres[i]) * (row[i] - centres[i]);
    for (size_t i = 0; i < columns; i++)
        deviations[i] = sqrtf(deviations[i] / (float)rows);

    float least = lanes_sum(deviations, columns) / (float)columns / 4 + 1e-6F;

    for (size_t i = 0; i < columns; i++)
        deviations[i] += least;
    return deviations;
}

/* The inputs and the weights each take half of the other's unevenness. */
static void fit_inputs(const struct int8_layer *layer, const float *matrix, const float *sample,
                       size_t tokens)
{
    float *of_weights = deviations_of(matrix, layer->outputs, layer->inputs, layer->centres);

    for (size_t token = 0; token < tokens; token++)
        for (size_t i = 0; i < layer->inputs; i++)
            layer->centres[i] += sample[token * layer->inputs + i] / (float)tokens;

    float *of_inputs = deviations_of(sample, tokens, layer->inputs, layer->centres);

    for (size_t i = 0; i < layer->inputs; i++)
        layer->factors[i] = sqrtf(of_weights[i] / of_inputs[i]);
    free(of_weights);
    free(of_inputs);
}

void int8_layer_fit(const struct int8_layer *layer, const struct linear_layout *shape,
                    const float *weights, const float *sample, size_t tokens)
{
    float *scaled = allocate(layer->inputs, sizeof *scaled);
    int8_t *bytes = allocate(layer->inputs, sizeof *bytes);

    fit_inputs(layer, weights + shape->matrix, sample, tokens);
    for (size_t output = 0; output < layer->outputs; output++) {
        const float *row = weights + shape->matrix + output * layer->inputs;
        int32_t sum = 0;

        for (size_t i = 0; i < layer->inputs; i++)
            scaled[i] = row[i] / layer->factors[i];
        layer->scales[output] = int8_round(scaled, layer->inputs, bytes);
        for (size_t i = 0; i < layer->inputs; i++) {
            layer->matrix[int8_packed_at(layer->depth, i, output)] = bytes[i];
            sum += bytes[i];
        }
        layer->sums[output] = (float)sum;
        layer->biases[output] =
            weights[shape->bias + output] + lanes_dot(row, layer->centres, layer->inputs);
    }
    free(scaled);
    free(bytes);
}

void int8_layer_widen(const struct int8_layer *layer, const struct linear_layout *shape,
                      float *weights)
{
    for (size_t output = 0; output < layer->outputs; output++) {
        float *row = weights + shape->matrix + output * layer->inputs;

        for (size_t i = 0; i < layer->inputs; i++)
            row[i] = (float)layer->matrix[int8_packed_at(layer->depth, i, output)]
                * layer->scales[output] * layer->factors[i];
        weights[shape->bias + output] =
            layer->biases[output] - lanes_dot(row, layer->centres, layer->inputs);
    }
}

VECTORISED static struct int8_range put(const struct int8_layer *layer,
                                        const float *restrict inputs, float *restrict room,
                                        uint8_t *restrict bytes)
{
    size_t count = layer->inputs;
    int32_t lowest = INT32_MAX, highest = INT32_MIN;

    for (size_t i = 0; i < count; i++) {
        float value = (inputs[i] - layer->centres[i]) * layer->factors[i];
        int32_t key = lanes_key(value);

        room[i] = value;
        lowest = key < lowest ? key : lowest;
        highest = key > highest ? key : highest;
    }

    float low = lanes_unkey(lowest);
    float step = (lanes_unkey(highest) - low) / UINT8_MAX + 1e-20F, inverse = 1 / step;

    for (size_t i = 0; i < count; i++)
        bytes[i] = nearest_byte((room[i] - low) * inverse);
    return (struct int8_range){low, step};
}

struct int8_range int8_layer_put(const struct int8_layer *layer, const float *inputs, float *room,
                                 uint8_t *bytes)
{
    return put(layer, inputs, room, bytes);
}

VECTORISED static void get(const struct int8_layer *layer, const int32_t *restrict row,
                           struct int8_range range, float *restrict outputs)
{
    for (size_t i = 0; i < layer->outputs; i++)
        outputs[i] = ((float)row[i] * range.step + layer->sums[i] * range.low) * layer->scales[i]
            + layer->biases[i];
}

void int8_layer_get(const struct int8_layer *layer, const int32_t *row, struct int8_range range,
                    float *outputs)
{
    get(layer, row, range, outputs);
}
