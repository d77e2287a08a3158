/* A whole network: a branch, the head, and their weights. */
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
    size_t nfeatures;
    struct scale *scales;
    size_t noutputs;
};

/* The rows that networks are trained on. Text number i belongs to example number i. */
struct dataset {
    const struct architecture *architecture;
    struct branch *branch;
    const struct examples *examples;
    struct texts texts;
};

/* An untrained network for some rows of a dataset, whose branch it borrows. */
struct network network_new(const struct dataset *dataset, struct subset training,
                           const struct network_settings *settings, struct random *random);

/* Whether every weight that is in the network's own arrays is a finite number. */
bool network_is_sound(const struct network *network);

/* Frees what network_new made. Accepts a zeroed struct. */
void network_free(struct network *network);

#endif
