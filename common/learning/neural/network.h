/* A whole network: a branch, the dense layers, and their weights. */
#ifndef COMMON_LEARNING_NEURAL_NETWORK_H
#define COMMON_LEARNING_NEURAL_NETWORK_H

#include "common/learning/core/scaling.h"
#include "common/learning/neural/mlp.h"

struct network {
    const struct architecture *architecture;
    struct branch *branch;
    struct branch_weights branch_weights;
    struct mlp mlp;
    float *mlp_weights;
    size_t nfeatures, noutputs;
    struct scale *scales;
};

/* An anchor has none. */
static inline struct feature_row dataset_features(const struct dataset *dataset, size_t row)
{
    return row < dataset->examples->count ? examples_features(dataset->examples, row)
                                          : (struct feature_row){0};
}

static inline const float *dataset_targets(const struct dataset *dataset, size_t row)
{
    return dataset->targets + row * dataset->examples->task.noutputs;
}

/* The mean of an output's known targets, drawn a little towards a half. */
double dataset_prior(const struct dataset *dataset, struct subset rows, size_t output);

/* An untrained network for some rows of a dataset, whose branch it borrows. Free it either way. */
MUST_USE bool network_start(struct network *network, const struct dataset *dataset,
                            struct subset training, const struct network_settings *settings,
                            struct random *random, struct error *err);

/* A copy of a network that has float values, on the dataset's branch. */
struct network network_copy(const struct network *base, const struct dataset *dataset);

/* Makes the bfloat16 twin of the values, if the branch wants one. */
void network_round(struct network *network);

/* Whether every weight that is in the network's own arrays is a finite number. */
bool network_is_sound(const struct network *network);

/* Frees what network_start or network_copy made. Accepts a zeroed struct. */
void network_free(struct network *network);

#endif
