#include "common/learning/neural/shard.h"

/* Scaled features are about 1. One that is far beyond all that training saw must not overflow
 * the sums, or outvote everything else. */
static const float FEATURE_LIMIT = 16;

struct shard shard_new(const struct network *network, struct backprop *backprop)
{
    return (struct shard){
        .network = network,
        .backprop = backprop,
        .branch_workspace = network->architecture->workspace_new(network->branch),
    };
}

static float *features_of(struct shard *shard, size_t text)
{
    size_t nfeatures = shard->network->nfeatures;

    RESERVE(shard->features, shard->features_capacity, (text + 1) * nfeatures + 1);
    return shard->features + text * nfeatures;
}

void shard_put_features(struct shard *shard, struct feature_row features)
{
    float *scaled = features_of(shard, shard->texts.count - 1);

    scaling_fill(shard->network->scales, shard->network->nfeatures, features, scaled);
    for (size_t i = 0; i < features.count; i++) {
        float *value = &scaled[features.numbers[i]];

        if (fabsf(*value) > FEATURE_LIMIT)
            *value = copysignf(FEATURE_LIMIT, *value);
    }
}

void shard_add(struct shard *shard, struct window window, struct feature_row features)
{
    window_put(&shard->network->branch->windowing, window, &shard->texts);
    shard_put_features(shard, features);
}

static struct pass pass_of(struct shard *shard)
{
    struct pass pass = {.texts = &shard->texts, .weights = &shard->network->branch_weights};

    if (shard->backprop != NULL) {
        pass.random = &shard->backprop->random;
        pass.gradients = shard->backprop->branch_gradients;
        pass.table_gradients = shard->backprop->table_gradients;
        pass.crew = shard->backprop->crew;
        pass.nfrozen = shard->network->branch->nfrozen;
        pass.adds = shard->backprop->adds;
        pass.perturbation = shard->backprop->perturbation;
    }
    return pass;
}

/* Leaves the mask in the shard. */
static void drop_out(struct shard *shard, float *values, size_t count, double rate)
{
    float *mask = floats_reserve(&shard->mask, count);

    dropout_mask(mask, count, rate, &shard->backprop->random);
    floats_multiply(values, values, mask, count);
}

static void drop_inputs(struct shard *shard)
{
    struct backprop *backprop = shard->backprop;
    struct texts *texts = &shard->texts;

    drop_out(shard, shard->features, texts->count * shard->network->nfeatures,
             backprop->settings->feature_dropout);
    for (size_t i = 0; shard->network->branch->table_rows > 0 && i < texts->ntokens; i++)
        if (random_unit(&backprop->random) < backprop->settings->word_dropout)
            texts->ids[i] = 0;
}

const float *shard_forward(struct shard *shard)
{
    const struct network *network = shard->network;
    size_t rows = shard->texts.count, width = network->branch->width;
    float *output = floats_reserve(&shard->branch_output, (rows + 1) * width);
    struct pass pass = pass_of(shard);

    if (rows == 0)
        return output;
    if (shard->backprop != NULL)
        drop_inputs(shard);
    network->architecture->forward(shard->branch_workspace, &pass, output);
    shard->mlp_workspace.in_order = network->branch_weights.bytes != NULL;
    if (shard->backprop != NULL) {
        if (shard->backprop->batch_norm != NULL)
            batch_norm_forward(shard->backprop->batch_norm, output, rows);
        drop_out(shard, output, rows * width, shard->backprop->settings->branch_dropout);
    } else if (rows == 1) {
        /* oneDNN sums a lone row in another order, which would change its last digit. */
        memset(features_of(shard, rows), 0, network->nfeatures * sizeof(float));
        memset(output + rows++ * width, 0, width * sizeof(float));
    }
    return mlp_forward(&network->mlp, network->mlp_weights, &shard->mlp_workspace, rows,
                       shard->features, output);
}

void shard_backward(struct shard *shard, const float *d_logits)
{
    const struct network *network = shard->network;
    size_t count = shard->texts.count * network->branch->width;
    struct batch_norm *batch_norm = shard->backprop->batch_norm;
    float *d_output = floats_reserve(&shard->d_branch_output, count);
    struct pass pass = pass_of(shard);

    if (shard->texts.count == 0)
        return;
    mlp_backward(&network->mlp, network->mlp_weights, shard->backprop->mlp_gradients,
                 &shard->mlp_workspace, d_logits, d_output);
    floats_multiply(d_output, d_output, shard->mask.data, count);
    network->architecture->backward(shard->branch_workspace, &pass,
                                    batch_norm != NULL ? batch_norm_backward(batch_norm, d_output)
                                                       : d_output);
}

void shard_free(struct shard *shard)
{
    shard->network->architecture->workspace_free(shard->branch_workspace);
    mlp_workspace_free(&shard->mlp_workspace);
    texts_free(&shard->texts);
    free(shard->features);
    free(shard->branch_output.data);
    free(shard->d_branch_output.data);
    free(shard->mask.data);
}
