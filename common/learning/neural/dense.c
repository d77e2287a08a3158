#include "common/learning/neural/dense.h"

#include <math.h>

#include "common/learning/neural/activation.h"
#include "common/learning/neural/floats.h"
#include "common/learning/neural/product.h"

struct dense dense_place(size_t inputs, size_t outputs, enum activation activation,
                         size_t *nweights)
{
    struct dense layer = {inputs, outputs, activation, *nweights, *nweights + inputs * outputs};

    *nweights = layer.bias + outputs;
    return layer;
}

void dense_initialise(const struct dense *layer, float *weights, struct random *random)
{
    floats_randomise(weights + layer->kernel, layer->inputs * layer->outputs,
                     sqrt(6.0 / (double)(layer->inputs + layer->outputs)), random);
}

static void softmax_forward(float *values, size_t count)
{
    float highest = values[0], sum = 0;

    for (size_t i = 1; i < count; i++)
        highest = values[i] > highest ? values[i] : highest;
    for (size_t i = 0; i < count; i++)
        values[i] = quick_exp(values[i] - highest);
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    for (size_t i = 0; i < count; i++)
        values[i] /= sum;
}

static void softmax_backward(const float *out, float *gradient, size_t count)
{
    float mean = 0;

    for (size_t i = 0; i < count; i++)
        mean += out[i] * gradient[i];
    for (size_t i = 0; i < count; i++)
        gradient[i] = out[i] * (gradient[i] - mean);
}

void dense_forward(const struct dense *layer, const float *weights, struct dense_values values)
{
    size_t width = layer->outputs;

    for (size_t row = 0; row < values.rows; row++)
        memcpy(values.out + row * width, weights + layer->bias, width * sizeof *weights);
    (values.in_order ? product_run_small : product_run)(
        (struct product){values.rows, width, layer->inputs, .a = {.data = values.in},
                         .b = {.data = weights + layer->kernel}, .c = values.out, .add = true});
    if (layer->activation == ACTIVATION_RELU)
        for (size_t i = 0; i < values.rows * width; i++)
            values.out[i] = values.out[i] > 0 ? values.out[i] : 0;
    if (layer->activation == ACTIVATION_SOFTMAX)
        for (size_t row = 0; row < values.rows; row++)
            softmax_forward(values.out + row * width, width);
}

void dense_backward(const struct dense *layer, const float *weights, float *gradients,
                    struct dense_values values)
{
    size_t width = layer->outputs;

    if (layer->activation == ACTIVATION_RELU)
        for (size_t i = 0; i < values.rows * width; i++)
            values.d_out[i] = values.out[i] > 0 ? values.d_out[i] : 0;
    if (layer->activation == ACTIVATION_SOFTMAX)
        for (size_t row = 0; row < values.rows; row++)
            softmax_backward(values.out + row * width, values.d_out + row * width, width);
    for (size_t row = 0; row < values.rows; row++)
        floats_add(gradients + layer->bias, values.d_out + row * width, width);
    product_run((struct product){
        layer->inputs, width, values.rows, .a = {.data = values.in, .transposed = true},
        .b = {.data = values.d_out}, .c = gradients + layer->kernel, .add = true});
    if (values.d_in != NULL)
        product_run((struct product){values.rows, layer->inputs, width, .a = {.data = values.d_out},
                                     .b = {.data = weights + layer->kernel, .transposed = true},
                                     .c = values.d_in});
}
