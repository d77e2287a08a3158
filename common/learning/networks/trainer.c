#include "common/learning/networks/trainer.h"

#include <unistd.h>

#include "common/learning/core/folds.h"
#include "common/learning/neural/fit.h"
#include "common/learning/neural/scoring.h"

struct network_trainer {
    struct trainer trainer;
    const struct network_settings *settings;
    const struct network_model *base;
    struct dataset dataset;
    char *snapshot_paths[MAX_FOLDS];
};

static bool choose_features(struct names *chosen, const struct names *offered,
                            const struct selection *selection, struct error *err)
{
    bool *kept = allocate(offered->count, sizeof *kept);
    bool ok = selection_mark(selection, offered, kept, err);

    for (uint32_t i = 0; ok && i < offered->count; i++)
        if (kept[i])
            names_add(chosen, names_get(offered, i));
    free(kept);
    return ok;
}

static bool start(struct trainer *trainer, const struct needs *offer, struct error *err)
{
    struct network_trainer *self = (struct network_trainer *)trainer;
    const struct architecture *architecture = self->dataset.architecture;
    const struct network_model *base = self->base;

    if (base != NULL)
        names_add_all(&trainer->needs.features, &base->model.needs.features);
    else if (!choose_features(&trainer->needs.features, &offer->features, &self->settings->features,
                              err))
        return false;
    self->dataset.branch = architecture->create(architecture, self->settings,
                                                base != NULL ? &base->archive : NULL, err);
    if (self->dataset.branch == NULL)
        return false;
    architecture->request(self->dataset.branch, offer, &trainer->needs);
    return true;
}

static void add(struct trainer *trainer, const struct post *post)
{
    struct dataset *dataset = &((struct network_trainer *)trainer)->dataset;

    dataset->architecture->add(dataset->branch, post, &dataset->texts);
}

static void fill_row(float *targets, const struct task *task, const double *scores)
{
    struct calibration plain[MAX_OUTPUTS];
    double probabilities[MAX_OUTPUTS] = {0};

    for (size_t k = 0; k < task->noutputs; k++)
        plain[k] = CALIBRATION_PLAIN;
    for (size_t h = 0; h < task->nheads; h++)
        calibration_apply(plain, &task->heads[h], scores, probabilities);
    for (size_t k = 0; k < task->noutputs; k++)
        if (isnan(targets[k]))
            targets[k] = (float)probabilities[k];
}

/* Where the user says nothing, the base model's own answer is the target, so that it stays. */
static void fill_from_base(struct dataset *dataset, const struct network *base, size_t nthreads)
{
    const struct task *task = &dataset->examples->task;
    struct subset open = {allocate(dataset->texts.count, sizeof *open.rows), 0};
    struct network scoring = *base;

    for (uint32_t row = 0; row < dataset->texts.count; row++)
        if (!floats_are_finite(dataset_targets(dataset, row), task->noutputs))
            open.rows[open.count++] = row;
    scoring.branch = dataset->branch;

    double *scores = score_rows(&scoring, dataset, open, nthreads);

    for (size_t i = 0; i < open.count; i++)
        fill_row(dataset->targets + open.rows[i] * task->noutputs, task,
                 scores + i * task->noutputs);
    free(scores);
    free(open.rows);
}

static bool prepare(struct trainer *trainer, const struct examples *examples, struct error *err)
{
    struct network_trainer *self = (struct network_trainer *)trainer;
    struct dataset *dataset = &self->dataset;
    size_t nknown = examples->count * examples->task.noutputs;

    dataset->examples = examples;
    if (!dataset->architecture->complete(dataset->branch, &dataset->texts, err))
        return false;
    for (size_t i = 0; self->base != NULL && i < self->base->anchors.count; i++)
        texts_copy(&dataset->texts, &self->base->anchors, i);

    size_t ntargets = dataset->texts.count * examples->task.noutputs;

    dataset->targets = allocate(ntargets, sizeof *dataset->targets);
    for (size_t i = 0; i < ntargets; i++)
        dataset->targets[i] = i < nknown ? examples->targets[i] : NAN;
    return true;
}

/* The first rows, and those of the base. */
static void keep_anchors(struct texts *anchors, const struct network_trainer *self)
{
    const struct dataset *dataset = &self->dataset;

    for (size_t row = 0; row < dataset->texts.count; row++)
        if (row < self->settings->anchors || row >= dataset->examples->count)
            texts_copy(anchors, &dataset->texts, row);
}

static struct model *fit(struct trainer *trainer, const struct fit_job *job, struct error *err)
{
    struct network_trainer *self = (struct network_trainer *)trainer;
    const struct network_model *base = self->base;
    const struct network_job own = {*job, &self->dataset, self->settings,
                                    base != NULL ? &base->network : NULL,
                                    &self->snapshot_paths[job->number]};
    struct network_model *model = allocate(1, sizeof *model);

    model_start(&model->model, &NETWORK_LEARNER, &self->dataset.examples->task, &trainer->needs);
    model->model.batch_size = self->dataset.architecture->predicted_together;
    model->settings = self->settings;
    keep_anchors(&model->anchors, self);
    if (base != NULL) {
        fill_from_base(&self->dataset, &base->network, job->nthreads);
        memcpy(model->model.calibrations, base->model.calibrations,
               base->network.noutputs * sizeof(struct calibration));
    }
    if (fit_network(&model->network, model->model.calibrations, &own, err))
        return &model->model;
    model_close(&model->model);
    return NULL;
}

static void release(struct trainer *trainer)
{
    struct network_trainer *self = (struct network_trainer *)trainer;
    struct dataset *dataset = &self->dataset;

    if (dataset->branch != NULL)
        dataset->architecture->destroy(dataset->branch);
    texts_free(&dataset->texts);
    free(dataset->targets);
    for (size_t i = 0; i < MAX_FOLDS; i++)
        free(self->snapshot_paths[i]);
}

void network_trainer_remove_snapshots(struct trainer *trainer)
{
    struct network_trainer *self = (struct network_trainer *)trainer;

    for (size_t i = 0; i < MAX_FOLDS; i++)
        if (self->snapshot_paths[i] != NULL)
            unlink(self->snapshot_paths[i]);
}

struct trainer *network_trainer_new(const struct architecture *architecture,
                                    const struct network_settings *settings,
                                    const struct network_model *base)
{
    struct network_trainer *self = allocate(1, sizeof *self);

    self->trainer = (struct trainer){
        .task = base != NULL ? &base->model.task : NULL,
        .one_model_at_a_time = architecture->is_large,
        .start = start,
        .add = add,
        .prepare = prepare,
        .fit = fit,
        .release = release,
    };
    self->settings = settings;
    self->base = base;
    self->dataset.architecture = architecture;
    return &self->trainer;
}
