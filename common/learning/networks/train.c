#include "common/learning/networks/train.h"

#include "common/base/parallel.h"
#include "common/learning/core/folds.h"
#include "common/learning/networks/model.h"
#include "common/learning/neural/batch.h"
#include "common/learning/neural/fit.h"

/* `verdicts`, unless it is NULL, holds each labelled row. Free the corpus either way. */
static bool dataset_read(struct dataset *dataset, struct stream *in,
                         const struct neural_options *options, struct verdicts *verdicts,
                         struct error *err)
{
    const struct architecture *architecture = options->architecture;

    dataset->architecture = architecture;
    dataset->branch = architecture->create(architecture, &options->settings, err);
    if (dataset->branch == NULL || !examples_open(&dataset->examples, in, NULL, options->group, err)
        || !architecture->bind(dataset->branch, in, err))
        return false;
    while (examples_next(&dataset->examples, in, err)
           && architecture->read(dataset->branch, in, &dataset->texts, err))
        if (verdicts != NULL)
            verdicts_hold(verdicts, in);
    return !error_is_set(err)
        && (architecture->complete == NULL || architecture->complete(dataset->branch, err));
}

static void dataset_free(struct dataset *dataset)
{
    if (dataset->branch != NULL)
        dataset->architecture->destroy(dataset->branch);
    examples_free(&dataset->examples);
    texts_free(&dataset->texts);
}

static struct fit_job whole_job(const struct dataset *dataset, const struct neural_options *options)
{
    return (struct fit_job){
        .dataset = dataset,
        .rows = examples_all(&dataset->examples),
        .settings = &options->settings,
        .nthreads = options->nthreads > 0 ? options->nthreads : parallel_cores(),
        .verbose = options->verbose,
        .count = 1,
        .together = 1,
    };
}

bool neural_train(struct stream *in, const struct neural_options *options, const char *model_path,
                  struct error *err)
{
    struct dataset dataset = {0};
    bool ok = archive_can_replace(model_path, "model", err)
        && dataset_read(&dataset, in, options, NULL, err);

    if (ok) {
        struct fit_job job = whole_job(&dataset, options);
        struct network network;

        ok = fit_network(&network, &job, err)
            && neural_model_save(&network, &dataset.examples.feature_names, job.settings,
                                 model_path, err);
        network_free(&network);
        free(job.rows.rows);
    }
    dataset_free(&dataset);
    return ok;
}

struct fold_result {
    struct calibration calibration;
    struct error err;
};

struct validation {
    struct fit_job whole;
    struct folds folds;
    struct fold_result *results; /* for each fold */
    double *scores;              /* for each example */
};

static void validate_fold(void *context, size_t fold)
{
    struct validation *validation = context;
    struct fold_result *result = &validation->results[fold];
    struct fit_job job = validation->whole;
    struct subset held_out;
    struct network network;

    job.number = fold;
    folds_split(&validation->folds, fold, &job.rows, &held_out);
    if (fit_network(&network, &job, &result->err)) {
        struct outcome *outcomes = score_examples(&network, job.dataset, held_out, job.nthreads);

        for (size_t i = 0; i < held_out.count; i++)
            validation->scores[held_out.rows[i]] = outcomes[i].score;
        result->calibration = network.calibration;
        free(outcomes);
    }
    network_free(&network);
    free(job.rows.rows);
    free(held_out.rows);
}

static bool validate_folds(struct validation *validation, struct error *err)
{
    struct fit_job *job = &validation->whole;

    job->count = validation->folds.count;
    if (!job->dataset->architecture->one_fold_at_a_time)
        job->together = job->nthreads < job->count ? job->nthreads : job->count;
    job->nthreads /= job->together;
    parallel_for(job->count, job->together, validate_fold, validation);
    for (size_t fold = 0; fold < job->count && !error_is_set(err); fold++)
        *err = validation->results[fold].err;
    return !error_is_set(err);
}

static bool put_predictions(const struct validation *validation, struct verdicts *verdicts,
                            struct error *err)
{
    for (size_t row = 0; row < validation->whole.rows.count; row++) {
        size_t fold = validation->folds.fold_of[row];

        verdicts_put_held(verdicts, row, &validation->results[fold].calibration,
                          validation->scores[row]);
        buffer_putc(&verdicts->out->pending, '\t');
        buffer_put_integer(&verdicts->out->pending, fold + 1);
        if (!output_end_row(verdicts->out, err))
            return false;
    }
    return true;
}

bool neural_cross_validate(struct stream *in, const struct neural_options *options,
                           struct output *out, struct error *err)
{
    static const char *const own_columns[] = {"fold", NULL};
    struct dataset dataset = {0};
    struct verdicts verdicts;
    bool ok = verdicts_open(&verdicts, in, &options->verdicts, own_columns, out, err)
        && dataset_read(&dataset, in, options, &verdicts, err);

    if (ok) {
        struct validation validation = {
            .whole = whole_job(&dataset, options),
            .results = allocate(options->nfolds, sizeof *validation.results),
            .scores = allocate(dataset.examples.count, sizeof *validation.scores),
        };

        ok = folds_make(&validation.folds, &dataset.examples, validation.whole.rows,
                        options->nfolds, options->settings.seed, err)
            && validate_folds(&validation, err) && put_predictions(&validation, &verdicts, err);
        folds_free(&validation.folds);
        free(validation.whole.rows.rows);
        free(validation.results);
        free(validation.scores);
    }
    dataset_free(&dataset);
    verdicts_free(&verdicts);
    return ok;
}
