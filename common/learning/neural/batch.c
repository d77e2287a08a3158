#include "common/learning/neural/batch.h"

struct batch batch_new(const struct network *network, size_t nthreads)
{
    /* No spinning: between batches, the stages before this one need the core. */
    struct batch batch = {.pair = pair_new(nthreads, 0)};

    for (size_t i = 0; i < NSHARDS; i++)
        batch.shards[i] = shard_new(network, NULL);
    return batch;
}

bool batch_is_full(const struct batch *batch)
{
    return batch->count >= NSHARDS * batch->shards->network->architecture->predicted_together;
}

static void score_shard(void *context, size_t i)
{
    struct batch *batch = context;

    batch->logits[i] = shard_forward(&batch->shards[i]);
    texts_clear(&batch->shards[i].texts);
}

size_t batch_run(struct batch *batch)
{
    size_t count = batch->count;

    pair_run(batch->pair, score_shard, batch);
    batch->count = 0;
    return count;
}

void batch_free(struct batch *batch)
{
    pair_free(batch->pair);
    for (size_t i = 0; i < NSHARDS; i++)
        shard_free(&batch->shards[i]);
}

struct outcome *score_examples(const struct network *network, const struct corpus *corpus,
                               struct subset rows, size_t nthreads)
{
    struct outcome *outcomes = allocate(rows.count, sizeof *outcomes);
    struct batch batch = batch_new(network, nthreads);

    for (size_t done = 0; done < rows.count;) {
        while (done + batch.count < rows.count && !batch_is_full(&batch)) {
            size_t row = rows.rows[done + batch.count];

            shard_add_example(batch_next(&batch), corpus, row);
        }
        for (size_t i = 0, count = batch_run(&batch); i < count; i++, done++)
            outcomes[done] = (struct outcome){batch_logit(&batch, i),
                                              corpus->examples.items[rows.rows[done]].aggressive};
    }
    batch_free(&batch);
    return outcomes;
}
