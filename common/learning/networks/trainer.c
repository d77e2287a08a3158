#include "common/learning/networks/trainer.h"

#include "common/learning/networks/model.h"
#include "common/learning/neural/fit.h"

struct network_trainer {
    struct trainer trainer;
    const struct network_settings *settings;
    struct dataset dataset;
};

static bool start(struct trainer *trainer, const struct needs *offer, struct error *err)
{
    struct network_trainer *self = (struct network_trainer *)trainer;
    const struct architecture *architecture = self->dataset.architecture;

    self->dataset.branch = architecture->create(architecture, self->settings, err);
    if (self->dataset.branch == NULL)
        return false;
    names_add_all(&trainer->needs.features, &offer->features);
    architecture->request(self->dataset.branch, offer, &trainer->needs);
    return true;
}

static void add(struct trainer *trainer, const struct post *post)
{
    struct dataset *dataset = &((struct network_trainer *)trainer)->dataset;

    dataset->architecture->add(dataset->branch, post, &dataset->texts);
}

static bool prepare(struct trainer *trainer, const struct examples *examples, struct error *err)
{
    struct dataset *dataset = &((struct network_trainer *)trainer)->dataset;

    dataset->examples = examples;
    if (!task_is_simple(&examples->task))
        return error_set(err, "a network learns one label, of 1 or 0; use svmtrain for others");
    return dataset->architecture->complete == NULL
        || dataset->architecture->complete(dataset->branch, err);
}

static struct model *fit(struct trainer *trainer, const struct fit_job *job, struct error *err)
{
    const struct network_trainer *self = (struct network_trainer *)trainer;
    const struct network_job own = {*job, &self->dataset, self->settings};
    struct network_model *model = allocate(1, sizeof *model);

    model_start(&model->model, &NETWORK_LEARNER, &self->dataset.examples->task, &trainer->needs);
    model->model.batch_size = self->dataset.architecture->predicted_together;
    model->settings = self->settings;
    if (fit_network(&model->network, model->model.calibrations, &own, err))
        return &model->model;
    model_close(&model->model);
    return NULL;
}

static void release(struct trainer *trainer)
{
    struct dataset *dataset = &((struct network_trainer *)trainer)->dataset;

    if (dataset->branch != NULL)
        dataset->architecture->destroy(dataset->branch);
    texts_free(&dataset->texts);
}

struct trainer *network_trainer_new(const struct architecture *architecture,
                                    const struct network_settings *settings)
{
    struct network_trainer *self = allocate(1, sizeof *self);

    self->trainer = (struct trainer){
        .one_model_at_a_time = architecture->one_fold_at_a_time,
        .start = start,
        .add = add,
        .prepare = prepare,
        .fit = fit,
        .release = release,
    };
    self->settings = settings;
    self->dataset.architecture = architecture;
    return &self->trainer;
}
