#include "common/learning/neural/network.h"

struct network network_new(const struct dataset *dataset, struct subset training,
                           const struct network_settings *settings, struct random *random)
{
    struct branch *branch = dataset->branch;
    struct mlp_shape shape = {(uint32_t)settings->narrow_width, (uint32_t)settings->hidden_width};
    size_t nfeatures = dataset->examples->feature_names.count;
    struct network network = {
        .architecture = dataset->architecture,
        .branch = branch,
        .mlp = mlp_plan(shape, dataset->architecture, nfeatures, branch->width),
        .nfeatures = nfeatures,
        .scales = scaling_fit(dataset->examples, training, SCALING_GENTLE),
        .noutputs = dataset->examples->task.noutputs,
    };
    struct branch_weights *weights = &network.branch_weights;

    network.mlp_weights = allocate_aligned(network.mlp.nweights, sizeof(float));
    mlp_initialise(&network.mlp, network.mlp_weights, random);
    weights->values = allocate_aligned(branch->nweights, sizeof(float));
    weights->table = allocate_aligned(branch->table_rows * branch->table_width, sizeof(float));
    dataset->architecture->initialise(branch, &dataset->texts, training, weights, random);
    if (branch->rounded) {
        weights->rounded = allocate_aligned(branch->nweights, sizeof(bfloat16));
        floats_round(weights->rounded, weights->values, branch->nweights);
    }
    return network;
}

bool network_is_sound(const struct network *network)
{
    const struct branch *branch = network->branch;

    return floats_are_finite(network->mlp_weights, network->mlp.nweights)
        && floats_are_finite(network->branch_weights.values, branch->nweights)
        && floats_are_finite(network->branch_weights.table,
                             branch->table_rows * branch->table_width);
}

void network_free(struct network *network)
{
    free(network->branch_weights.values);
    free(network->branch_weights.rounded);
    free(network->branch_weights.table);
    free(network->mlp_weights);
    free(network->scales);
    *network = (struct network){0};
}
