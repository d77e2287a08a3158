#include "common/learning/neural/mlp.h"

static size_t add_layer(struct mlp *mlp, size_t inputs, size_t outputs, enum activation activation)
{
    mlp->layers[mlp->nlayers++] = dense_place(inputs, outputs, activation, &mlp->nweights);
    return outputs;
}

struct mlp mlp_plan(struct mlp_shape shape, const struct architecture *architecture,
                    size_t nfeatures, size_t branch_width, size_t noutputs)
{
    struct mlp mlp = {.shape = shape, .branch_width = branch_width};

    add_layer(&mlp, nfeatures, shape.narrow_width, ACTIVATION_NONE);
    for (size_t i = 0; i < architecture->nnarrow; i++)
        mlp.branch_width =
            add_layer(&mlp, mlp.branch_width, shape.narrow_width, architecture->narrow_activation);
    mlp.first_joined = mlp.nlayers;
    add_layer(&mlp, shape.narrow_width + mlp.branch_width, shape.hidden_width, ACTIVATION_RELU);
    add_layer(&mlp, shape.hidden_width, shape.hidden_width, ACTIVATION_RELU);
    add_layer(&mlp, shape.hidden_width, noutputs, ACTIVATION_NONE);
    return mlp;
}

void mlp_initialise(const struct mlp *mlp, float *weights, struct random *random)
{
    for (size_t i = 0; i < mlp->nlayers; i++)
        dense_initialise(&mlp->layers[i], weights, random);
}

static void copy_columns(float *to, size_t to_stride, const float *from, size_t from_stride,
                         size_t rows, size_t columns)
{
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, columns * sizeof *to);
}

/* Runs the layers from `first` up to `end`, and returns the last output. */
static const float *chain_forward(const struct mlp *mlp, const float *weights,
                                  struct mlp_workspace *work, size_t first, size_t end,
                                  struct dense_values values)
{
    for (size_t i = first; i < end; i++) {
        values.out = floats_reserve(&work->outputs[i], values.rows * mlp->layers[i].outputs);
        values.in_order = work->in_order;
        dense_forward(&mlp->layers[i], weights, values);
        work->values[i] = values;
        values.in = values.out;
    }
    return values.in;
}

const float *mlp_forward(const struct mlp *mlp, const float *weights, struct mlp_workspace *work,
                         size_t rows, const float *features, const float *branch)
{
    size_t narrow = mlp->shape.narrow_width, width = narrow + mlp->branch_width;
    float *joined = floats_reserve(&work->joined, rows * width);
    const float *left =
        chain_forward(mlp, weights, work, 0, 1, (struct dense_values){rows, .in = features});
    const float *right = chain_forward(mlp, weights, work, 1, mlp->first_joined,
                                       (struct dense_values){rows, .in = branch});

    copy_columns(joined, width, left, narrow, rows, narrow);
    copy_columns(joined + narrow, width, right, mlp->branch_width, rows, mlp->branch_width);
    return chain_forward(mlp, weights, work, mlp->first_joined, mlp->nlayers,
                         (struct dense_values){rows, .in = joined});
}

/* The gradient of the last layer's output must be in its place. */
static void chain_backward(const struct mlp *mlp, const float *weights, float *gradients,
                           struct mlp_workspace *work, size_t first, size_t end, float *d_in)
{
    for (size_t i = end; i-- > first;) {
        work->values[i].d_in = i > first ? work->values[i - 1].d_out : d_in;
        dense_backward(&mlp->layers[i], weights, gradients, work->values[i]);
    }
}

void mlp_backward(const struct mlp *mlp, const float *weights, float *gradients,
                  struct mlp_workspace *work, const float *d_logits, float *d_branch)
{
    size_t rows = work->values[0].rows, join = mlp->first_joined;
    size_t narrow = mlp->shape.narrow_width, width = narrow + mlp->branch_width;
    float *d_joined = floats_reserve(&work->d_joined, rows * width);

    for (size_t i = 0; i < mlp->nlayers; i++)
        work->values[i].d_out = floats_reserve(&work->d_outputs[i], rows * mlp->layers[i].outputs);
    memcpy(work->values[mlp->nlayers - 1].d_out, d_logits,
           rows * mlp->layers[mlp->nlayers - 1].outputs * sizeof *d_logits);
    chain_backward(mlp, weights, gradients, work, join, mlp->nlayers, d_joined);
    copy_columns(work->values[0].d_out, narrow, d_joined, width, rows, narrow);
    copy_columns(join > 1 ? work->values[join - 1].d_out : d_branch, mlp->branch_width,
                 d_joined + narrow, width, rows, mlp->branch_width);
    chain_backward(mlp, weights, gradients, work, 0, 1, NULL);
    chain_backward(mlp, weights, gradients, work, 1, join, d_branch);
}

void mlp_workspace_free(struct mlp_workspace *work)
{
    for (size_t i = 0; i < MLP_MAX_LAYERS; i++) {
        free(work->outputs[i].data);
        free(work->d_outputs[i].data);
    }
    free(work->joined.data);
    free(work->d_joined.data);
}
