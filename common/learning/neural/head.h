/* The dense layers that join a branch to the features, as in the paper:
 *
 *     features -> narrow -----------------+
 *                                         +-> hidden, ReLU -> hidden, ReLU -> logit
 *     branch -> none, one or two narrow --+ */
#ifndef COMMON_LEARNING_NEURAL_HEAD_H
#define COMMON_LEARNING_NEURAL_HEAD_H

#include "common/learning/neural/branch.h"

enum { HEAD_MAX_WIDTH = 4096, HEAD_MAX_LAYERS = 6 };

/* Models store this as it is. */
struct head_shape {
    uint32_t narrow_width, hidden_width;
};

/* The layers lie in one flat array, in this order: the features', the branch's, the joined. */
struct head {
    struct head_shape shape;
    size_t nweights;
    size_t nlayers;
    size_t first_joined;
    size_t branch_width; /* where it reaches the join */
    struct dense layers[HEAD_MAX_LAYERS];
};

struct head head_plan(struct head_shape shape, const struct architecture *architecture,
                      size_t nfeatures, size_t branch_width);

void head_initialise(const struct head *head, float *weights, struct random *random);

/* What forward leaves for backward. A zeroed struct is empty and ready. */
struct head_workspace {
    struct dense_values values[HEAD_MAX_LAYERS];
    struct floats outputs[HEAD_MAX_LAYERS], d_outputs[HEAD_MAX_LAYERS];
    struct floats joined, d_joined;
};

/* Returns the logits, [rows]. The inputs must stay as they are until backward. */
const float *head_forward(const struct head *head, const float *weights,
                          struct head_workspace *work, size_t rows, const float *features,
                          const float *branch);

/* Adds to the gradients, and writes that of the branch's output. */
void head_backward(const struct head *head, const float *weights, float *gradients,
                   struct head_workspace *work, const float *d_logits, float *d_branch);

void head_workspace_free(struct head_workspace *work);

#endif
