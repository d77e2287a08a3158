#include "common/learning/networks/model.h"

#include "common/learning/networks/architectures.h"
#include "common/learning/networks/scorer.h"

static const struct archive_kind NEURAL_MODEL = {
    .name = "a neural model", .version = 2, .cure = "make one with nntrain"};

static void save_branch(const struct network *network, struct archive_writer *writer)
{
    const struct branch_weights *weights = &network->branch_weights;
    struct branch *branch = network->branch;

    if (weights->bytes != NULL) {
        archive_add(writer, "branch.bytes", weights->bytes, branch->nbytes);
        archive_add(writer, "branch.floats", weights->floats, branch->nfloats * sizeof(float));
    } else {
        archive_add(writer, "branch.weights", weights->values, branch->nweights * sizeof(float));
    }
    network->architecture->save(branch, weights, writer);
}

static bool save(struct model *model, const char *path, struct error *err)
{
    const struct network_model *self = (struct network_model *)model;
    const struct network *network = &self->network;
    const char *architecture = network->architecture->name;
    struct archive_writer writer = {0};
    struct buffer training = {0}, task = {0};

    settings_describe(self->settings, &training);
    task_save(&model->task, &task, &writer);
    archive_add(&writer, "architecture", architecture, strlen(architecture));
    archive_add(&writer, "settings", training.data, training.len);
    archive_add(&writer, "calibration", model->calibrations,
                model->task.noutputs * sizeof *model->calibrations);
    archive_add_names(&writer, "origins", &model->needs.origins);
    archive_add_names(&writer, "features", &model->needs.features);
    archive_add(&writer, "scales", network->scales, network->nfeatures * sizeof *network->scales);
    archive_add(&writer, "head.shape", &network->mlp.shape, sizeof network->mlp.shape);
    archive_add(&writer, "head.weights", network->mlp_weights,
                network->mlp.nweights * sizeof(float));
    archive_add(&writer, "anchors.ids", self->anchors.ids,
                self->anchors.ntokens * sizeof(uint32_t));
    archive_add(&writer, "anchors.ends", self->anchors.ends, self->anchors.count * sizeof(size_t));
    save_branch(network, &writer);

    bool ok = archive_save(&writer, &NEURAL_MODEL, path, err);

    buffer_free(&training);
    buffer_free(&task);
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

    if (!archive_names(archive, "features", &model->model.needs.features, err)
        || (archive->version > 1
            && !archive_names(archive, "origins", &model->model.needs.origins, err)))
        return false;
    network->noutputs = model->model.task.noutputs;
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

static bool load_branch(struct network_model *model, enum precision precision, struct error *err)
{
    const struct archive *archive = &model->archive;
    struct network *network = &model->network;
    struct branch_weights *weights = &network->branch_weights;
    struct branch *branch =
        network->architecture->load(network->architecture, archive, precision, err);
    struct error absent = {0};

    network->branch = branch;
    if (branch == NULL)
        return false;
    if (branch->nbytes > 0)
        weights->bytes =
            (int8_t *)archive_exactly(archive, "branch.bytes", 1, branch->nbytes, &absent);
    if (weights->bytes == NULL) {
        if (!load_weights(&weights->values, archive, "branch.weights", branch->nweights, err))
            return false;
        network_round(network);
        return true;
    }
    if (!load_weights(&weights->floats, archive, "branch.floats", branch->nfloats, err))
        return false;
    if (precision == PRECISION_FLOAT32) {
        model->expanded = weights->values = allocate_aligned(branch->nweights, sizeof(float));
        network->architecture->expand(branch, weights);
        weights->bytes = NULL;
    }
    return true;
}

static bool load_anchors(struct network_model *model, struct error *err)
{
    const struct archive *archive = &model->archive;
    size_t nids = 0, count = 0;

    if (archive->version == 1)
        return true;

    const uint32_t *ids = archive_array(archive, "anchors.ids", sizeof *ids, &nids, err);
    const size_t *ends = archive_array(archive, "anchors.ends", sizeof *ends, &count, err);

    if (ids == NULL || ends == NULL)
        return false;
    for (size_t i = 0; i < nids; i++)
        if (ids[i] >= model->network.branch->nids)
            return archive_damaged(archive, "anchors.ids", err);
    for (size_t i = 0, start = 0; i < count; start = ends[i++]) {
        if (ends[i] < start || ends[i] > nids)
            return archive_damaged(archive, "anchors.ends", err);
        texts_append(&model->anchors, ids + start, ends[i] - start);
    }
    return true;
}

static bool load_mlp(struct network *network, const struct archive *archive, struct error *err)
{
    const struct mlp_shape *shape = archive_exactly(archive, "head.shape", sizeof *shape, 1, err);

    if (shape == NULL || shape->narrow_width == 0 || shape->narrow_width > MLP_MAX_WIDTH
        || shape->hidden_width == 0 || shape->hidden_width > MLP_MAX_WIDTH)
        return archive_damaged(archive, "head.shape", err);
    network->mlp = mlp_plan(*shape, network->architecture, network->nfeatures,
                            network->branch->width, network->noutputs);
    return load_weights(&network->mlp_weights, archive, "head.weights", network->mlp.nweights, err);
}

static void release(struct model *model)
{
    struct network_model *self = (struct network_model *)model;

    texts_free(&self->anchors);
    free(self->expanded);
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
    .explain = network_explain,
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
          && load_calibrations(model, archive, err) && load_branch(self, precision, err)
          && load_mlp(network, archive, err) && load_anchors(self, err))) {
        model_close(model);
        return NULL;
    }
    network->architecture->request(network->branch, NULL, &model->needs);
    model->batch_size = network->architecture->predicted_together;
    return model;
}
