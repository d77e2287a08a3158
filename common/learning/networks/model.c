#include "common/learning/networks/model.h"

#include "common/learning/networks/architectures.h"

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

bool neural_model_save(const struct network *network, const struct names *feature_names,
                       const struct network_settings *settings, const char *path, struct error *err)
{
    const char *architecture = network->architecture->name;
    struct archive_writer writer = {0};
    struct buffer training = {0};

    describe_training(&training, settings);
    archive_add(&writer, "architecture", architecture, strlen(architecture));
    archive_add(&writer, "settings", training.data, training.len);
    archive_add(&writer, "calibration", &network->calibration, sizeof network->calibration);
    archive_add_names(&writer, "features", feature_names);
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

static bool load_features(struct neural_model *model, struct error *err)
{
    const struct archive *archive = &model->archive;
    struct network *network = &model->network;

    if (!archive_names(archive, "features", &model->feature_names, err))
        return false;
    network->nfeatures = model->feature_names.count;
    network->scales = (struct scale *)archive_exactly(archive, "scales", sizeof(struct scale),
                                                      network->nfeatures, err);
    return (network->scales != NULL && scaling_is_sound(network->scales, network->nfeatures))
        || archive_damaged(archive, "scales", err);
}

static bool load_calibration(struct network *network, const struct archive *archive,
                             struct error *err)
{
    const struct calibration *calibration =
        archive_exactly(archive, "calibration", sizeof *calibration, 1, err);

    if (calibration == NULL || !calibration_is_sound(calibration))
        return archive_damaged(archive, "calibration", err);
    network->calibration = *calibration;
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
    network->mlp =
        mlp_plan(*shape, network->architecture, network->nfeatures, network->branch->width);
    return load_weights(&network->mlp_weights, archive, "head.weights", network->mlp.nweights, err);
}

bool neural_model_open(struct neural_model *model, const char *path, enum precision precision,
                       struct error *err)
{
    struct network *network = &model->network;
    struct archive *archive = &model->archive;

    *model = (struct neural_model){0};
    return archive_open(archive, &NEURAL_MODEL, path, err)
        && load_architecture(network, archive, err) && load_features(model, err)
        && load_calibration(network, archive, err) && load_branch(network, archive, precision, err)
        && load_mlp(network, archive, err);
}

void neural_model_close(struct neural_model *model)
{
    if (model->network.branch != NULL)
        model->network.architecture->destroy(model->network.branch);
    free(model->network.branch_weights.rounded);
    names_free(&model->feature_names);
    archive_close(&model->archive);
}
