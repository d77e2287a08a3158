#include "common/learning/networks/model.h"

#include "common/learning/networks/architectures.h"
#include "common/learning/networks/scorer.h"

static const struct archive_kind NEURAL_MODEL = {
    .name = "a neural model", .version = 1, .cure = "make one with nntrain"};

/* For people to read: prediction needs none of it. */
static void describe_training(struct buffer *out, const struct network_settings *s)
{
    buffer_printf(out, "seed %zu\nepochs %zu\nbatch-size %zu\nmax-steps %zu\nheld-out %g\n",
                  s->seed, s->epochs, s->batch_size, s->max_steps, s->held_out);
    buffer_printf(out, "head-rate %g\nbranch-rate %g\nembedding-rate %g\n", s->head_rate,
                  s->branch_rate, s->embedding_rate);
    buffer_printf(out, "warm-up %g\nfinal-rate %g\nweight-decay %g\ncommon-words %zu\n", s->warm_up,
                  s->final_rate, s->weight_decay, s->common_words);
    buffer_printf(out, "input-dropout %g\nrecurrent-dropout %g\nword-dropout %g\n",
                  s->input_dropout, s->recurrent_dropout, s->word_dropout);
    buffer_printf(out, "branch-dropout %g\nfeature-dropout %g\nmax-gradient %g\n",
                  s->branch_dropout, s->feature_dropout, s->max_gradient);
    buffer_printf(out, "state-dropout %g\nlayer-decay %g\nadversarial %g\n", s->state_dropout,
                  s->layer_decay, s->perturbation);
}

static bool save(struct model *model, const char *path, struct error *err)
{
    const struct network *network = &((struct network_model *)model)->network;
    const char *architecture = network->architecture->name;
    struct archive_writer writer = {0};
    struct buffer training = {0};

    describe_training(&training, ((struct network_model *)model)->settings);
    archive_add(&writer, "architecture", architecture, strlen(architecture));
    archive_add(&writer, "settings", training.data, training.len);
    archive_add(&writer, "calibration", model->calibrations,
                model->task.noutputs * sizeof *model->calibrations);
    archive_add_names(&writer, "features", &model->needs.features);
    archive_add(&writer, "scales", network->scales, network->nfeatures * sizeof *network->scales);
    archive_add(&writer, "head.shape", &network->mlp.shape, sizeof network->mlp.shape);
    archive_add(&writer, "head.weights", network->mlp_weights,
                network->mlp.nweights * sizeof(float));
    archive_add(&writer, "branch.weights", network->branch_weights.values,
                network->branch->nweights * sizeof(float));
    network->architecture->save(network->branch, &network->branch_weights, &writer);

    bool ok = archive_save(&writer, &NEURAL_MODEL, path, err);

    buffer_free(&training);
    return ok;
}

static bool load_architecture(struct network *network, const struct archive *archive,
                              struct error *err)
{
    struct span name;

    name.data = archive_array(archive, "architecture", 1, &name.len, err);
    if (name.data == NULL)
        return false;
    for (size_t i = 0; ARCHITECTURES[i] != NULL; i++)
        if (span_is(name, ARCHITECTURES[i]->name))
            network->architecture = ARCHITECTURES[i];
    return network->architecture != NULL
        || error_at(err, archive->path, 0,
                    "its architecture, \"%.*s\", is not one of " ARCHITECTURE_CHOICES
                    "; use the release that trained it",
                    SPAN_QUOTED(name));
}

static bool load_features(struct network_model *model, struct error *err)
{
    const struct archive *archive = &model->archive;
    struct network *network = &model->network;

    if (!archive_names(archive, "features", &model->model.needs.features, err))
        return false;
    network->nfeatures = model->model.needs.features.count;
    network->scales = (struct scale *)archive_exactly(archive, "scales", sizeof(struct scale),
                                                      network->nfeatures, err);
    return (network->scales != NULL && scaling_is_sound(network->scales, network->nfeatures))
        || archive_damaged(archive, "scales", err);
}

static bool load_calibrations(struct model *model, const struct archive *archive, struct error *err)
{
    size_t count = model->task.noutputs;
    const struct calibration *stored =
        archive_exactly(archive, "calibration", sizeof *stored, count, err);

    if (stored == NULL || !calibrations_are_sound(stored, count))
        return archive_damaged(archive, "calibration", err);
    model->calibrations = memcpy(allocate(count, sizeof *stored), stored, count * sizeof *stored);
    return true;
}

static bool load_weights(float **weights, const struct archive *archive, const char *section,
                         size_t count, struct error *err)
{
    *weights = (float *)archive_exactly(archive, section, sizeof(float), count, err);
    return (*weights != NULL && floats_are_finite(*weights, count))
        || archive_damaged(archive, section, err);
}

static bool load_branch(struct network *network, const struct archive *archive,
                        enum precision precision, struct error *err)
{
    struct branch_weights *weights = &network->branch_weights;
    struct branch *branch =
        network->architecture->load(network->architecture, archive, precision, err);

    network->branch = branch;
    if (branch == NULL
        || !load_weights(&weights->values, archive, "branch.weights", branch->nweights, err))
        return false;
    if (branch->rounded) {
        weights->rounded = allocate_aligned(branch->nweights, sizeof(bfloat16));
        floats_round(weights->rounded, weights->values, branch->nweights);
    }
    return true;
}

static bool load_mlp(struct network *network, const struct archive *archive, struct error *err)
{
    const struct mlp_shape *shape = archive_exactly(archive, "head.shape", sizeof *shape, 1, err);

    if (shape == NULL || shape->narrow_width == 0 || shape->narrow_width > MLP_MAX_WIDTH
        || shape->hidden_width == 0 || shape->hidden_width > MLP_MAX_WIDTH)
        return archive_damaged(archive, "head.shape", err);
    network->noutputs = 1;
    network->mlp =
        mlp_plan(*shape, network->architecture, network->nfeatures, network->branch->width);
    return load_weights(&network->mlp_weights, archive, "head.weights", network->mlp.nweights, err);
}

static void release(struct model *model)
{
    struct network_model *self = (struct network_model *)model;

    if (self->settings != NULL) {
        network_free(&self->network);
        return;
    }
    if (self->network.branch != NULL)
        self->network.architecture->destroy(self->network.branch);
    free(self->network.branch_weights.rounded);
    archive_close(&self->archive);
}

const struct learner NETWORK_LEARNER = {
    .open_context = network_open_context,
    .close_context = network_close_context,
    .score = network_score,
    .save = save,
    .release = release,
};

struct model *network_model_open(const char *path, enum precision precision, struct error *err)
{
    struct network_model *self = allocate(1, sizeof *self);
    struct model *model = &self->model;
    struct network *network = &self->network;
    struct archive *archive = &self->archive;

    model->learner = &NETWORK_LEARNER;
    if (!(archive_open(archive, &NEURAL_MODEL, path, err) && task_load(&model->task, archive, err)
          && load_architecture(network, archive, err) && load_features(self, err)
          && load_calibrations(model, archive, err) && load_branch(network, archive, precision, err)
          && load_mlp(network, archive, err))) {
        model_close(model);
        return NULL;
    }
    network->architecture->request(network->branch, NULL, &model->needs);
    model->batch_size = network->architecture->predicted_together;
    return model;
}
