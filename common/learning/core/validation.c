#include "common/learning/core/validation.h"

#include <stdatomic.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/parallel.h"

struct run {
    const struct validation *validation;
    struct fit_job job;
    struct error *failures; /* by fold */
    atomic_size_t ndone;
};

struct examination {
    const struct validation *validation;
    const struct model *model;
    struct subset rows;
    size_t nparts;
};

static void examine_part(void *context, size_t part)
{
    const struct examination *examination = context;
    const struct validation *validation = examination->validation;
    const uint32_t *rows = examination->rows.rows;
    size_t next = examination->rows.count * part / examination->nparts;
    size_t end = examination->rows.count * (part + 1) / examination->nparts;
    struct classifier classifier;

    classifier_open(&classifier, examination->model, &validation->classifier);
    for (size_t i = next; i < end; i++) {
        struct post post = validation->posts[rows[i]];

        post.features = examples_features(validation->examples, rows[i]);
        if (!classifier_add(&classifier, &post) && i + 1 < end)
            continue;
        for (size_t k = 0; k < classifier.count; k++) {
            struct result result = classifier_result(&classifier, k);

            validation->report(validation->context, rows[next++], &classifier.posts[k], &result);
        }
    }
    classifier_close(&classifier);
}

static void validate_fold(void *context, size_t fold)
{
    struct run *run = context;
    const struct validation *validation = run->validation;
    struct fit_job job = run->job;
    struct examination examination = {.validation = validation, .nparts = job.nthreads};

    job.number = fold;
    folds_split(validation->folds, fold, &job.rows, &examination.rows);
    subset_thin(&job.rows, validation->examples, validation->train_share, validation->seed);

    struct model *model = validation->trainer->fit(validation->trainer, &job, &run->failures[fold]);

    examination.model = model;
    if (model != NULL)
        parallel_for(examination.nparts, job.nthreads, examine_part, &examination);
    notice_progress("%zu of %zu folds done", ++run->ndone, job.count);
    model_close(model);
    free(job.rows.rows);
    free(examination.rows.rows);
}

bool cross_validate(const struct validation *validation, struct error *err)
{
    const size_t nfolds = validation->folds->count;
    size_t nthreads = validation->nthreads > 0 ? validation->nthreads : parallel_cores();
    size_t together = validation->trainer->one_model_at_a_time ? 1
        : nthreads < nfolds                                    ? nthreads
                                                               : nfolds;
    struct run run = {
        .validation = validation,
        .job = {.nthreads = nthreads / together, .count = nfolds, .together = together},
        .failures = allocate(nfolds, sizeof *run.failures),
    };

    parallel_for(nfolds, together, validate_fold, &run);
    notice_done();
    for (size_t fold = 0; fold < nfolds && !error_is_set(err); fold++)
        *err = run.failures[fold];
    free(run.failures);
    return !error_is_set(err);
}
