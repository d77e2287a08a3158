#include "common/learning/neural/head.h"

static size_t add_layer(struct head *head, size_t inputs, size_t outputs,
                        enum activation activation)
{
    head->layers[head->nlayers++] = dense_place(inputs, outputs, activation, &head->nweights);
    return outputs;
}

struct head head_plan(struct head_shape shape, const struct architecture *architecture,
                      size_t nfeatures, size_t branch_width)
{
    struct head head = {.shape = shape, .branch_width = branch_width};

    add_layer(&head, nfeatures, shape.narrow_width, ACTIVATION_NONE);
    for (size_t i = 0; i < architecture->nnarrow; i++)
        head.branch_width = add_layer(&head, head.branch_width, shape.narrow_width,
                                      architecture->narrow_activation);
    head.first_joined = head.nlayers;
    add_layer(&head, shape.narrow_width + head.branch_width, shape.hidden_width, ACTIVATION_RELU);
    add_layer(&head, shape.hidden_width, shape.hidden_width, ACTIVATION_RELU);
    add_layer(&head, shape.hidden_width, 1, ACTIVATION_NONE);
    return head;
}

void head_initialise(const struct head *head, float *weights, struct random *random)
{
    for (size_t i = 0; i < head->nlayers; i++)
        dense_initialise(&head->layers[i], weights, random);
}

static void copy_columns(float *to, size_t to_stride, const float *from, size_t from_stride,
                         size_t rows, size_t columns)
{
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, columns * sizeof *to);
}

/* Runs the layers from `first` up to `end`, and returns the last output. */
static const float *chain_forward(const struct head *head, const float *weights,
                                  struct head_workspace *work, size_t first, size_t end,
                                  struct dense_values values)
{
    for (size_t i = first; i < end; i++) {
        values.out = floats_reserve(&work->outputs[i], values.rows * head->layers[i].outputs);
        dense_forward(&head->layers[i], weights, values);
        work->values[i] = values;
        values.in = values.out;
    }
    return values.in;
}

const float *head_forward(const struct head *head, const float *weights,
                          struct head_workspace *work, size_t rows, const float *features,
                          const float *branch)
{
    size_t narrow = head->shape.narrow_width, width = narrow + head->branch_width;
    float *joined = floats_reserve(&work->joined, rows * width);
    const float *left =
        chain_forward(head, weights, work, 0, 1, (struct dense_values){rows, .in = features});
    const float *right = chain_forward(head, weights, work, 1, head->first_joined,
                                       (struct dense_values){rows, .in = branch});

    copy_columns(joined, width, left, narrow, rows, narrow);
    copy_columns(joined + narrow, width, right, head->branch_width, rows, head->branch_width);
    return chain_forward(head, weights, work, head->first_joined, head->nlayers,
                         (struct dense_values){rows, .in = joined});
}

/* The gradient of the last layer's output must be in its place. */
static void chain_backward(const struct head *head, const float *weights, float *gradients,
                           struct head_workspace *work, size_t first, size_t end, float *d_in)
{
    for (size_t i = end; i-- > first;) {
        work->values[i].d_in = i > first ? work->values[i - 1].d_out : d_in;
        dense_backward(&head->layers[i], weights, gradients, work->values[i]);
    }
}

void head_backward(const struct head *head, const float *weights, float *gradients,
                   struct head_workspace *work, const float *d_logits, float *d_branch)
{
    size_t rows = work->values[0].rows, join = head->first_joined;
    size_t narrow = head->shape.narrow_width, width = narrow + head->branch_width;
    float *d_joined = floats_reserve(&work->d_joined, rows * width);

    for (size_t i = 0; i < head->nlayers; i++)
        work->values[i].d_out = floats_reserve(&work->d_outputs[i], rows * head->layers[i].outputs);
    memcpy(work->values[head->nlayers - 1].d_out, d_logits, rows * sizeof *d_logits);
    chain_backward(head, weights, gradients, work, join, head->nlayers, d_joined);
    copy_columns(work->values[0].d_out, narrow, d_joined, width, rows, narrow);
    copy_columns(join > 1 ? work->values[join - 1].d_out : d_branch, head->branch_width,
                 d_joined + narrow, width, rows, head->branch_width);
    chain_backward(head, weights, gradients, work, 0, 1, NULL);
    chain_backward(head, weights, gradients, work, 1, join, d_branch);
}

void head_workspace_free(struct head_workspace *work)
{
    for (size_t i = 0; i < HEAD_MAX_LAYERS; i++) {
        free(work->outputs[i].data);
        free(work->d_outputs[i].data);
    }
    free(work->joined.data);
    free(work->d_joined.data);
}
