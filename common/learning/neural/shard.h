/* The windows that one thread takes through a network at once, and its workspace. */
#ifndef COMMON_LEARNING_NEURAL_SHARD_H
#define COMMON_LEARNING_NEURAL_SHARD_H

#include "common/learning/neural/batch_norm.h"
#include "common/learning/neural/network.h"

/* What a shard needs in training. The gradients are added to. */
struct backprop {
    const struct network_settings *settings;
    struct random random;
    float *mlp_gradients, *branch_gradients;
    struct row_gradients *table_gradients;
    struct batch_norm *batch_norm; /* of the branch's output, or NULL */

    /* As in struct pass. */
    struct crew *crew;
    bool adds;
    double perturbation;
};

struct shard {
    const struct network *network;
    struct backprop *backprop; /* NULL for prediction, during which the weights must not change */
    struct texts texts;
    float *features; /* [texts x features], scaled */
    size_t features_capacity;

    void *branch_workspace;
    struct mlp_workspace mlp_workspace;
    struct floats branch_output, d_branch_output, mask;
};

struct shard shard_new(const struct network *network, struct backprop *backprop);

/* Gives its features to the text that was last added to the shard's texts. */
void shard_put_features(struct shard *shard, struct feature_row features);

void shard_add(struct shard *shard, struct window window, struct feature_row features);

/* Returns the logits, [texts x outputs], valid until the next call; the branch's output is left
 * in the shard. Spoils the texts and features in training. */
const float *shard_forward(struct shard *shard);

/* The table's gradients must have been started. */
void shard_backward(struct shard *shard, const float *d_logits);

void shard_free(struct shard *shard);

#endif
