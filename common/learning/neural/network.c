#include "common/learning/neural/network.h"

double dataset_prior(const struct dataset *dataset, struct subset rows, size_t output)
{
    double sum = 0.5, count = 1;

    for (size_t i = 0; i < rows.count; i++) {
        double target = dataset_targets(dataset, rows.rows[i])[output];

        if (!isnan(target)) {
            sum += target;
            count++;
        }
    }
    return sum / count;
}

/* Otherwise the first steps would all go to learning that rare answers are rare. */
static void start_at_priors(struct network *network, const struct dataset *dataset,
                            struct subset rows)
{
    const struct task *task = &dataset->examples->task;
    float *biases = network->mlp_weights + network->mlp.layers[network->mlp.nlayers - 1].bias;

    for (const struct head *head = task->heads; head < task->heads + task->nheads; head++)
        for (size_t k = head->first; k < head->first + head->width; k++) {
            double prior = dataset_prior(dataset, rows, k);

            biases[k] = (float)log(head_is_binary(head) ? prior / (1 - prior)
                                                        : prior * (double)head->width);
        }
}

void network_round(struct network *network)
{
    struct branch_weights *weights = &network->branch_weights;

    if (!network->branch->rounded)
        return;
    if (weights->rounded == NULL)
        weights->rounded = allocate_untouched(network->branch->nweights, sizeof(bfloat16));
    floats_round(weights->rounded, weights->values, network->branch->nweights);
}

bool network_start(struct network *network, const struct dataset *dataset, struct subset training,
                   const struct network_settings *settings, struct random *random,
                   struct error *err)
{
    struct branch *branch = dataset->branch;
    struct branch_weights *weights = &network->branch_weights;
    struct mlp_shape shape = {(uint32_t)settings->narrow_width, (uint32_t)settings->hidden_width};
    size_t nfeatures = dataset->examples->feature_names.count;
    size_t noutputs = dataset->examples->task.noutputs;

    *network = (struct network){
        .architecture = dataset->architecture,
        .branch = branch,
        .mlp = mlp_plan(shape, dataset->architecture, nfeatures, branch->width, noutputs),
        .nfeatures = nfeatures,
        .noutputs = noutputs,
        .scales = scaling_fit(dataset->examples, training, SCALING_GENTLE),
    };
    network->mlp_weights = allocate_aligned(network->mlp.nweights, sizeof(float));
    mlp_initialise(&network->mlp, network->mlp_weights, random);
    start_at_priors(network, dataset, training);
    weights->values = allocate_aligned(branch->nweights, sizeof(float));
    weights->table = allocate_aligned(branch->table_rows * branch->table_width, sizeof(float));
    if (!dataset->architecture->initialise(branch, &dataset->texts, training, weights, random, err))
        return false;
    network_round(network);
    return true;
}

static void *copy_of(const void *items, size_t count, size_t size)
{
    return memcpy(allocate_untouched(count, size), items, count * size);
}

struct network network_copy(const struct network *base, const struct dataset *dataset)
{
    struct network copy = *base;

    copy.branch = dataset->branch;
    copy.scales = copy_of(base->scales, base->nfeatures, sizeof *base->scales);
    copy.mlp_weights = copy_of(base->mlp_weights, base->mlp.nweights, sizeof(float));
    copy.branch_weights = (struct branch_weights){
        .values = copy_of(base->branch_weights.values, copy.branch->nweights, sizeof(float)),
    };
    network_round(&copy);
    return copy;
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
    free(network->branch_weights.bytes);
    free(network->branch_weights.floats);
    free(network->mlp_weights);
    free(network->scales);
    *network = (struct network){0};
}
