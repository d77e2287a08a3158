#include "common/learning/networks/scorer.h"

#include "common/learning/networks/model.h"
#include "common/learning/neural/shard.h"

void *network_open_context(const struct model *model)
{
    struct shard *shard = allocate(1, sizeof *shard);

    *shard = shard_new(&((const struct network_model *)model)->network, NULL);
    return shard;
}

void network_close_context(void *context)
{
    shard_free(context);
    free(context);
}

void network_score(void *context, const struct post *posts, size_t count, double *scores)
{
    struct shard *shard = context;
    const struct network *network = shard->network;

    texts_clear(&shard->texts);
    for (size_t i = 0; i < count; i++) {
        network->architecture->read(network->branch, &posts[i], &shard->texts);
        shard_put_features(shard, posts[i].features);
    }

    const float *logits = shard_forward(shard);

    for (size_t i = 0; i < count; i++)
        scores[i] = logits[i];
}
