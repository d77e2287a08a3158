#include "common/learning/neural/freeze.h"

#include "common/base/notice.h"
#include "common/learning/neural/scoring.h"

enum { SAMPLE_ROWS = 512, ROWS_TO_CHECK = 96, TOKENS_TO_COMPRESS_BY = 3000 };

/* Takes the answers in the proportion that they have in all the rows: chance there would shift
 * every score. The caller frees the rows. */
static struct subset draw_sample(const struct examples *examples, struct subset shuffled)
{
    size_t size = shuffled.count < SAMPLE_ROWS ? shuffled.count : SAMPLE_ROWS, seen = 0;
    struct subset sample = {allocate(size, sizeof *sample.rows), 0};
    size_t *wanted = allocate(examples->nstrata, sizeof *wanted);

    for (size_t i = 0; i < shuffled.count; i++)
        wanted[examples->items[shuffled.rows[i]].stratum]++;
    for (size_t stratum = 0; seen < shuffled.count; stratum++) {
        size_t before = seen * size / shuffled.count;

        seen += wanted[stratum];
        wanted[stratum] = seen * size / shuffled.count - before;
    }
    for (size_t i = 0; sample.count < size; i++) {
        size_t *left = &wanted[examples->items[shuffled.rows[i]].stratum];

        if (*left > 0) {
            sample.rows[sample.count++] = shuffled.rows[i];
            --*left;
        }
    }
    free(wanted);
    return sample;
}

/* A sample needs only one window of each row, from its middle. */
static struct window typical_window(const struct dataset *dataset, size_t row)
{
    const struct windowing *windowing = &dataset->branch->windowing;
    struct window whole = whole_text(&dataset->texts, row);

    return windows_at(windowing, whole, windows_count(windowing, whole) / 2);
}

struct sampling {
    const struct network *network;
    const struct dataset *dataset;
    struct subset rows;
    float *outputs; /* of the branch: [rows x width] */
    float *logits;  /* [rows x outputs] */
};

static void sample_part(void *context, size_t part)
{
    const struct sampling *sampling = context;
    const struct network *network = sampling->network;
    size_t together = network->architecture->predicted_together, first = part * together;
    struct shard shard = shard_new(network, NULL);

    for (size_t i = first; i < sampling->rows.count && i < first + together; i++)
        shard_add(&shard, typical_window(sampling->dataset, sampling->rows.rows[i]),
                  dataset_features(sampling->dataset, sampling->rows.rows[i]));
    memcpy(sampling->logits + first * network->noutputs, shard_forward(&shard),
           shard.texts.count * network->noutputs * sizeof(float));
    memcpy(sampling->outputs + first * network->branch->width, shard.branch_output.data,
           shard.texts.count * network->branch->width * sizeof(float));
    shard_free(&shard);
}

static struct sampling run_sample(const struct network *network, const struct network_job *job,
                                  struct subset rows)
{
    size_t together = network->architecture->predicted_together;
    struct sampling sampling = {network, job->dataset, rows,
                                allocate(rows.count * network->branch->width, sizeof(float)),
                                allocate(rows.count * network->noutputs, sizeof(float))};

    parallel_for((rows.count + together - 1) / together, job->fit.nthreads, sample_part, &sampling);
    return sampling;
}

static void sampling_free(struct sampling *sampling)
{
    free(sampling->outputs);
    free(sampling->logits);
}

/* Training normalised each batch by its own statistics. A text's score must not depend on its
 * neighbours, so from now on the branch's last norm does it, by those of a sample. */
static void fold_batch_norm(struct network *network, const struct network_job *job,
                            struct subset shuffled)
{
    size_t width = network->branch->width;
    float *gain = network->branch_weights.values + network->branch->output_norm;
    struct subset rows = draw_sample(job->dataset->examples, shuffled);
    struct sampling sampling = run_sample(network, job, rows);
    struct batch_norm batch_norm = batch_norm_new(width);

    batch_norm_forward(&batch_norm, sampling.outputs, rows.count);
    batch_norm_fold(&batch_norm, gain, gain + width);
    batch_norm_free(&batch_norm);
    sampling_free(&sampling);
    free(rows.rows);
}

static void compress(struct network *network, const struct dataset *dataset, struct subset shuffled)
{
    struct texts sample = {0};

    for (size_t i = shuffled.count; i-- > 0 && sample.ntokens < TOKENS_TO_COMPRESS_BY;)
        window_put(&network->branch->windowing, typical_window(dataset, shuffled.rows[i]), &sample);
    network->architecture->compress(network->branch, &sample, &network->branch_weights);
    texts_free(&sample);
}

/* Noise of a tenth of the logits' spread adds a hundredth to their variance, which changes few
 * verdicts, and those at random. */
static bool is_faithful(const struct sampling *exact, const struct sampling *compressed,
                        bool verbose)
{
    size_t noutputs = exact->network->noutputs, count = exact->rows.count * noutputs;
    double error = 0, spread = 0;

    for (size_t k = 0; k < noutputs; k++) {
        double mean = 0;

        for (size_t at = k; at < count; at += noutputs)
            mean += exact->logits[at] / (double)exact->rows.count;
        for (size_t at = k; at < count; at += noutputs) {
            spread += pow(exact->logits[at] - mean, 2) / (double)count;
            error += pow(exact->logits[at] - compressed->logits[at], 2) / (double)count;
        }
    }
    if (verbose)
        notice("int8 moves the logits by %.3f, and their spread is %.3f", sqrt(error),
               sqrt(spread));
    return sqrt(error) <= 0.1 * sqrt(spread) + 0.02;
}

static void compress_if_faithful(struct network *network, const struct network_job *job,
                                 struct subset shuffled)
{
    struct branch_weights *weights = &network->branch_weights;
    struct subset rows = {shuffled.rows,
                          shuffled.count < ROWS_TO_CHECK ? shuffled.count : ROWS_TO_CHECK};
    struct sampling exact = run_sample(network, job, rows);

    compress(network, job->dataset, shuffled);

    struct sampling compressed = run_sample(network, job, rows);

    if (is_faithful(&exact, &compressed, job->settings->verbose)
        || job->settings->storage == STORAGE_INT8) {
        free(weights->values);
        free(weights->rounded);
        *weights = (struct branch_weights){
            .table = weights->table, .bytes = weights->bytes, .floats = weights->floats};
    } else {
        notice("int8 would change this network's scores too much, so it stays in float32");
        free(weights->bytes);
        free(weights->floats);
        *weights =
            (struct branch_weights){weights->values, weights->rounded, .table = weights->table};
    }
    sampling_free(&exact);
    sampling_free(&compressed);
}

void network_freeze(struct network *network, const struct network_job *job, struct subset shuffled)
{
    const struct architecture *architecture = network->architecture;

    if (job_normalises(job))
        fold_batch_norm(network, job, shuffled);
    if (architecture->finish != NULL)
        architecture->finish(job->dataset, shuffled, &network->branch_weights);
    if (architecture->compress != NULL && job->settings->storage != STORAGE_FLOAT32)
        compress_if_faithful(network, job, shuffled);
}
