#include "common/learning/neural/batch.h"

struct scoring_batch batch_new(const struct network *network, size_t nthreads)
{
    struct scoring_batch batch = {.crew = crew_new(nthreads)};

    for (size_t i = 0; i < NSHARDS; i++)
        batch.shards[i] = shard_new(network, NULL);
    return batch;
}

bool batch_is_full(const struct scoring_batch *batch)
{
    return batch->count >= NSHARDS * batch->shards->network->architecture->predicted_together;
}

static void score_shard(void *context, size_t i)
{
    struct scoring_batch *batch = context;

    batch->logits[i] = shard_forward(&batch->shards[i]);
    texts_clear(&batch->shards[i].texts);
}

size_t batch_run(struct scoring_batch *batch)
{
    size_t count = batch->count;

    crew_run(batch->crew, NSHARDS, score_shard, batch);
    batch->count = 0;
    return count;
}

void batch_free(struct scoring_batch *batch)
{
    crew_free(batch->crew);
    for (size_t i = 0; i < NSHARDS; i++)
        shard_free(&batch->shards[i]);
}

struct outcome *score_examples(const struct network *network, const struct dataset *dataset,
                               struct subset rows, size_t nthreads)
{
    struct outcome *outcomes = allocate(rows.count, sizeof *outcomes);
    struct scoring_batch batch = batch_new(network, nthreads);

    for (size_t done = 0; done < rows.count;) {
        while (done + batch.count < rows.count && !batch_is_full(&batch)) {
            size_t row = rows.rows[done + batch.count];

            shard_add_example(batch_next(&batch), dataset, row);
        }
        for (size_t i = 0, count = batch_run(&batch); i < count; i++, done++)
            outcomes[done] = (struct outcome){batch_logit(&batch, i),
                                              dataset->examples.items[rows.rows[done]].aggressive};
    }
    batch_free(&batch);
    return outcomes;
}
