#include "common/learning/neural/scoring.h"

struct scoring scoring_new(const struct network *network)
{
    return (struct scoring){.shard = shard_new(network, NULL)};
}

static void run_pass(struct scoring *scoring)
{
    size_t noutputs = scoring->shard.network->noutputs, waiting = scoring->shard.texts.count;

    RESERVE(scoring->logits, scoring->capacity, scoring->count * noutputs + 1);
    memcpy(scoring->logits + (scoring->count - waiting) * noutputs, shard_forward(&scoring->shard),
           waiting * noutputs * sizeof(float));
    texts_clear(&scoring->shard.texts);
}

void scoring_add(struct scoring *scoring, struct window window, struct feature_row features)
{
    const struct network *network = scoring->shard.network;
    const struct architecture *architecture = network->architecture;
    const struct texts *texts = &scoring->shard.texts;
    /* Compressed weights need no packing for each pass, so a pass can be small enough to cache. */
    size_t most = architecture->tokens_together / (network->branch_weights.bytes != NULL ? 4 : 1);

    if (texts->count >= architecture->predicted_together || texts->ntokens >= most)
        run_pass(scoring);
    shard_add(&scoring->shard, window, features);
    scoring->count++;
}

void scoring_add_text(struct scoring *scoring, struct window whole, struct feature_row features)
{
    const struct windowing *windowing = &scoring->shard.network->branch->windowing;

    for (size_t i = 0, count = windows_count(windowing, whole); i < count; i++)
        scoring_add(scoring, windows_at(windowing, whole, i), features);
}

const float *scoring_finish(struct scoring *scoring)
{
    run_pass(scoring);
    scoring->count = 0;
    return scoring->logits;
}

void scoring_free(struct scoring *scoring)
{
    shard_free(&scoring->shard);
    free(scoring->logits);
}

struct rows_job {
    const struct network *network;
    const struct dataset *dataset;
    struct subset rows;
    double *scores;
};

static void score_part(void *context, size_t part)
{
    const struct rows_job *job = context;
    const struct network *network = job->network;
    const struct texts *texts = &job->dataset->texts;
    size_t together = network->architecture->predicted_together, first = part * together;
    size_t end = first + together < job->rows.count ? first + together : job->rows.count;
    struct scoring scoring = scoring_new(network);

    for (size_t i = first; i < end; i++)
        scoring_add_text(&scoring, whole_text(texts, job->rows.rows[i]),
                         dataset_features(job->dataset, job->rows.rows[i]));

    struct window_logits logits = {scoring_finish(&scoring), 0, network->noutputs};

    for (size_t i = first; i < end; i++) {
        logits.values += logits.count * logits.noutputs;
        logits.count =
            windows_count(&network->branch->windowing, whole_text(texts, job->rows.rows[i]));
        windows_pool(logits, &job->dataset->examples->task, job->scores + i * logits.noutputs);
    }
    scoring_free(&scoring);
}

double *score_rows(const struct network *network, const struct dataset *dataset, struct subset rows,
                   size_t nthreads)
{
    size_t together = network->architecture->predicted_together;
    struct rows_job job = {network, dataset, rows,
                           allocate(rows.count * network->noutputs, sizeof(double))};

    parallel_for((rows.count + together - 1) / together, nthreads, score_part, &job);
    return job.scores;
}
