#include "common/learning/bert/attention.h"

#include <math.h>

#include "common/learning/neural/activation.h"
#include "common/learning/neural/lanes.h"
#include "common/learning/neural/product.h"

/* A weight under e^-30 counts as 0, before it can breed subnormal numbers, which are slow. */
static const float NEGLIGIBLE = -30;

/* One head's weights are [tokens x tokens], in rows filled out with zeros to whole vectors. */
static size_t stride_of(size_t tokens)
{
    return (tokens + LANES - 1) / LANES * LANES;
}

size_t attention_weights_size(size_t tokens, size_t heads)
{
    return heads * tokens * stride_of(tokens);
}

struct attention_head {
    size_t tokens, size, stride, area;
    float scale;
    size_t query, key, value; /* where its columns start in projected */
    float *weights;
    float *room;       /* [2 x area] */
    float *transposed; /* [size x stride]; past the tokens it holds leftovers, which meet weights of
                          0 */
    bool by_onednn;
};

static struct attention_head head_of(const struct attention *attention, size_t number)
{
    size_t size = attention->width / attention->heads;
    size_t area = attention_weights_size(attention->tokens, 1);
    size_t stride = stride_of(attention->tokens);
    float *room = floats_reserve(attention->scratch, 2 * area + size * stride);

    return (struct attention_head){
        .tokens = attention->tokens,
        .size = size,
        .stride = stride,
        .area = area,
        .scale = 1 / sqrtf((float)size),
        .query = number * size,
        .key = number * size + attention->width,
        .value = number * size + 2 * attention->width,
        .weights = attention->weights + number * area,
        .room = room,
        .transposed = room + 2 * area,
        .by_onednn = attention->by_onednn,
    };
}

static struct operand projection(const struct attention *attention, size_t column)
{
    return (struct operand){attention->projected + column, 3 * attention->width, false};
}

/* square [tokens x tokens] = a [tokens x size] times the transpose of b [tokens x size] */
static void compare(const struct attention_head *head, struct operand a, struct operand b,
                    float *square)
{
    struct product product = {
        head->tokens, head->tokens, head->size, a, b, square, .c_stride = head->stride};

    if (head->by_onednn) {
        product.b.transposed = true;
        product_run(product);
        return;
    }
    for (size_t token = 0; token < head->tokens; token++)
        for (size_t i = 0; i < head->size; i++)
            head->transposed[i * head->stride + token] =
                ((const float *)b.data)[token * b.stride + i];
    product.n = head->stride;
    product.b = (struct operand){.data = head->transposed};
    product_run_small(product);
}

/* out [tokens x size] = square, or its transpose, times b [tokens x size] */
static void mix(const struct attention_head *head, const float *square, bool transposed,
                struct operand b, float *out, size_t out_stride)
{
    struct operand a = {square, head->stride, transposed};

    (head->by_onednn ? product_run : product_run_small)((struct product){
        head->tokens, head->size, head->tokens, a, b, out, .c_stride = out_stride});
}

/* Each step goes over all the rows, which are too short to keep the processor busy one by one. */
VECTORISED static void softmax_forward(const struct attention_head *head)
{
    uint32_t tokens = (uint32_t)head->tokens, stride = (uint32_t)head->stride & -LANES;
    float *weights = head->weights, *end = weights + head->area, scale = head->scale;

    for (float *row = weights; row < end; row += stride)
        for (uint32_t i = 0; i < stride; i++)
            row[i] = i < tokens ? row[i] : -1e30F;
    for (float *row = weights; row < end; row += stride) {
        int32_t key = INT32_MIN;

        for (size_t i = 0; i < stride; i++) {
            int32_t own = lanes_key(row[i]);

            key = own > key ? own : key;
        }

        float highest = lanes_unkey(key);

        for (size_t i = 0; i < stride; i++)
            row[i] = (row[i] - highest) * scale;
    }
    for (float *at = weights; at < end; at++) {
        float weight = quick_exp(*at);

        *at = *at < NEGLIGIBLE ? 0 : weight;
    }
    for (float *row = weights; row < end; row += stride) {
        float inverse = 1 / lanes_sum(row, stride);

        for (size_t i = 0; i < stride; i++)
            row[i] *= inverse;
    }
}

/* From the gradient of the weights to that of the scores, in place. */
VECTORISED static void softmax_backward(const struct attention_head *head, float *restrict gradient)
{
    size_t stride = head->stride;
    float scale = head->scale;

    for (size_t start = 0; start < head->area; start += stride) {
        const float *weights = head->weights + start;
        float *row = gradient + start;
        float expected = lanes_dot(weights, row, stride);

        for (size_t i = 0; i < stride; i++)
            row[i] = (row[i] - expected) * weights[i] * scale;
    }
}

/* The weights after dropout. If there is any, its mask is left in room[area...]. */
static const float *kept_weights(const struct attention *attention,
                                 const struct attention_head *head, float *room)
{
    if (attention->random == NULL)
        return head->weights;
    dropout_mask(room + head->area, head->area, attention->dropout, attention->random);
    floats_multiply(room, head->weights, room + head->area, head->area);
    return room;
}

void attention_forward(const struct attention *attention, float *context)
{
    for (size_t number = 0; number < attention->heads; number++) {
        struct attention_head head = head_of(attention, number);
        float *room = head.room;

        compare(&head, projection(attention, head.query), projection(attention, head.key),
                head.weights);
        softmax_forward(&head);
        mix(&head, kept_weights(attention, &head, room), false, projection(attention, head.value),
            context + head.query, attention->width);
    }
}

void attention_backward(const struct attention *attention, const float *d_context,
                        float *d_projected)
{
    size_t stride = 3 * attention->width;

    for (size_t number = 0; number < attention->heads; number++) {
        struct attention_head head = head_of(attention, number);
        struct operand d_head = {d_context + head.query, attention->width, false};
        float *room = head.room;

        mix(&head, kept_weights(attention, &head, room), true, d_head, d_projected + head.value,
            stride);

        memset(room, 0, head.area * sizeof *room);
        compare(&head, d_head, projection(attention, head.value), room);
        if (attention->random != NULL)
            floats_multiply(room, room, room + head.area, head.area);
        softmax_backward(&head, room);
        mix(&head, room, false, projection(attention, head.key), d_projected + head.query, stride);
        mix(&head, room, true, projection(attention, head.query), d_projected + head.key, stride);
    }
}
