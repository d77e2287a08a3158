/* The dense layers that join a branch to the features, as in the paper:
 *
 *     features -> narrow -----------------+
 *                                         +-> hidden, ReLU -> hidden, ReLU -> logits
 *     branch -> none, one or two narrow --+ */
#ifndef COMMON_LEARNING_NEURAL_MLP_H
#define COMMON_LEARNING_NEURAL_MLP_H

#include "common/learning/neural/branch.h"

enum { MLP_MAX_WIDTH = 4096, MLP_MAX_LAYERS = 6 };

/* Models store this as it is. */
struct mlp_shape {
    uint32_t narrow_width, hidden_width;
};

/* The layers lie in one flat array, in this order: the features', the branch's, the joined. */
struct mlp {
    struct mlp_shape shape;
    size_t nweights;
    size_t nlayers;
    size_t first_joined;
    size_t branch_width; /* where it reaches the join */
    struct dense layers[MLP_MAX_LAYERS];
};

struct mlp mlp_plan(struct mlp_shape shape, const struct architecture *architecture,
                    size_t nfeatures, size_t branch_width, size_t noutputs);

void mlp_initialise(const struct mlp *mlp, float *weights, struct random *random);

/* What forward leaves for backward. A zeroed struct is empty and ready. */
struct mlp_workspace {
    struct dense_values values[MLP_MAX_LAYERS];
    struct floats outputs[MLP_MAX_LAYERS], d_outputs[MLP_MAX_LAYERS];
    struct floats joined, d_joined;
    bool in_order; /* as in struct dense_values */
};

/* Returns the logits, [rows x outputs]. The inputs must stay as they are until backward. */
const float *mlp_forward(const struct mlp *mlp, const float *weights, struct mlp_workspace *work,
                         size_t rows, const float *features, const float *branch);

/* Adds to the gradients, and writes that of the branch's output. */
void mlp_backward(const struct mlp *mlp, const float *weights, float *gradients,
                  struct mlp_workspace *work, const float *d_logits, float *d_branch);

void mlp_workspace_free(struct mlp_workspace *work);

#endif
