#include "common/learning/neural/network.h"

struct network network_new(const struct corpus *corpus, struct subset training,
                           const struct network_settings *settings, struct random *random)
{
    struct branch *branch = corpus->branch;
    struct head_shape shape = {(uint32_t)settings->narrow_width, (uint32_t)settings->hidden_width};
    size_t nfeatures = corpus->examples.feature_names.count;
    struct network network = {
        .architecture = corpus->architecture,
        .branch = branch,
        .head = head_plan(shape, corpus->architecture, nfeatures, branch->width),
        .nfeatures = nfeatures,
        .scales = scaling_fit(&corpus->examples, training, SCALING_GENTLE),
        .calibration = CALIBRATION_PLAIN,
    };
    struct branch_weights *weights = &network.branch_weights;

    network.head_weights = allocate_aligned(network.head.nweights, sizeof(float));
    head_initialise(&network.head, network.head_weights, random);
    weights->values = allocate_aligned(branch->nweights, sizeof(float));
    weights->table = allocate_aligned(branch->table_rows * branch->table_width, sizeof(float));
    corpus->architecture->initialise(branch, &corpus->texts, training, weights, random);
    if (branch->rounded) {
        weights->rounded = allocate_aligned(branch->nweights, sizeof(bfloat16));
        floats_round(weights->rounded, weights->values, branch->nweights);
    }
    return network;
}

bool network_is_sound(const struct network *network)
{
    const struct branch *branch = network->branch;

    return floats_are_finite(network->head_weights, network->head.nweights)
        && floats_are_finite(network->branch_weights.values, branch->nweights)
        && floats_are_finite(network->branch_weights.table,
                             branch->table_rows * branch->table_width);
}

void network_free(struct network *network)
{
    free(network->branch_weights.values);
    free(network->branch_weights.rounded);
    free(network->branch_weights.table);
    free(network->head_weights);
    free(network->scales);
    *network = (struct network){0};
}
