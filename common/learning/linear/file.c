/* Saves and opens linear models. */
#include <unistd.h>

#include "common/base/data.h"
#include "common/base/memory.h"
#include "common/learning/linear/model.h"

static const struct archive_kind KIND = {
    .name = "an SVM model", .version = 2, .cure = "make one with svmtrain"};

struct stored_shape {
    uint32_t source, ignored;
    uint32_t ncolumns, nexceptions;
};

_Static_assert(sizeof(struct svm_record) == 56 && sizeof(struct scale) == 12
                   && sizeof(struct score_rule) == 56,
               "these are sections of the file");

bool svm_model_save(struct model *common, const char *path, struct error *err)
{
    const struct svm_model *model = (const struct svm_model *)common;
    const struct ngram_table *ngrams = &model->ngrams;
    const size_t nfeatures = common->needs.features.count, noutputs = common->task.noutputs;
    const struct stored_shape shape = {model->reading.source, model->reading.ignored,
                                       (uint32_t)ngrams->width, model->nexceptions};
    struct archive_writer writer = {0};
    struct buffer task = {0};
    struct names roles = {0};

    for (int role = 0; role < NROLES; role++)
        if (model->reading.unread_roles >> role & 1)
            names_add(&roles, span_of(ROLE_NAMES[role].text));
    task_save(&common->task, &task, &writer);
    archive_add(&writer, "calibration", common->calibrations,
                noutputs * sizeof(struct calibration));
    archive_add_names(&writer, "origins", &common->needs.origins);
    archive_add(&writer, "shape", &shape, sizeof shape);
    archive_add(&writer, "record", &model->record, sizeof model->record);
    archive_add(&writer, "rules", model->rules, noutputs * sizeof *model->rules);
    archive_add_names(&writer, "unread_roles", &roles);
    archive_add_names(&writer, "feature.names", &common->needs.features);
    archive_add(&writer, "feature.scales", model->scales, nfeatures * sizeof *model->scales);
    archive_add(&writer, "feature.weights", model->feature_weights,
                nfeatures * noutputs * sizeof(float));
    archive_add(&writer, "ngram.keys", ngrams->keys, ngrams->count * sizeof *ngrams->keys);
    archive_add(&writer, "ngram.weights", ngram_table_row(ngrams, 1),
                ngrams->count * ngrams->width * sizeof(float));
    archive_add(&writer, "ngram.names", ngrams->names.data, ngrams->names.len);

    bool ok = archive_save(&writer, &KIND, path, err);

    buffer_free(&task);
    names_free(&roles);
    return ok;
}

static bool copy_section(void *items, const struct archive *archive, const char *name,
                         size_t item_size, size_t count, struct error *err)
{
    const void *stored = archive_exactly(archive, name, item_size, count, err);

    return stored != NULL && memcpy(items, stored, count * item_size) != NULL;
}

static bool read_roles(struct gram_reading *reading, const struct archive *archive,
                       struct error *err)
{
    struct names roles = {0};
    bool ok = archive_names(archive, "unread_roles", &roles, err);

    for (int role = 0; role < NROLES; role++)
        if (names_find(&roles, span_of(ROLE_NAMES[role].text)) != NAME_MISSING)
            reading->unread_roles |= (uint64_t)1 << role;
    names_free(&roles);
    return ok;
}

static bool read_ngrams(struct svm_model *model, const struct archive *archive, size_t width,
                        struct error *err)
{
    struct span names;
    size_t count = 0, nweights = 0;
    const uint64_t *keys = archive_array(archive, "ngram.keys", sizeof *keys, &count, err);
    const float *weights = archive_array(archive, "ngram.weights", sizeof(float), &nweights, err);

    names.data = archive_array(archive, "ngram.names", 1, &names.len, err);
    if (keys == NULL || weights == NULL || names.data == NULL)
        return false;
    if (nweights != count * width || count >= UINT32_MAX)
        return archive_damaged(archive, "ngram.weights", err);

    struct ngram_table table = ngram_table_new(count, width);

    memcpy(table.keys, keys, count * sizeof *keys);
    memcpy(ngram_table_row(&table, 1), weights, nweights * sizeof *weights);
    buffer_put(&table.names, names);
    ngram_table_index(&table);
    svm_model_set_ngrams(model, table);
    return true;
}

static bool read_format2(struct svm_model *model, const struct archive *archive, struct error *err)
{
    const size_t noutputs = model->model.task.noutputs;
    struct stored_shape shape;

    if (!copy_section(&shape, archive, "shape", sizeof shape, 1, err))
        return false;
    if (shape.ncolumns != noutputs && !(noutputs == 1 && shape.ncolumns == 2))
        return archive_damaged(archive, "shape", err);
    model->reading = (struct gram_reading){.source = shape.source, .ignored = shape.ignored};
    model->nexceptions = shape.nexceptions;
    return copy_section(model->model.calibrations, archive, "calibration",
                        sizeof(struct calibration), noutputs, err)
        && archive_names(archive, "origins", &model->model.needs.origins, err)
        && copy_section(&model->record, archive, "record", sizeof model->record, 1, err)
        && copy_section(model->rules, archive, "rules", sizeof *model->rules, noutputs, err)
        && read_roles(&model->reading, archive, err)
        && read_ngrams(model, archive, shape.ncolumns, err);
}

static bool are_finite(const float *values, size_t count)
{
    unsigned faults = 0;

    for (size_t i = 0; i < count; i++)
        faults |= !(fabsf(values[i]) < INFINITY);
    return faults == 0;
}

static bool check(const struct svm_model *model, const struct archive *archive, struct error *err)
{
    const size_t nfeatures = model->model.needs.features.count;
    const size_t noutputs = model->model.task.noutputs;
    const struct ngram_table *ngrams = &model->ngrams;
    bool sound = calibrations_are_sound(model->model.calibrations, noutputs)
        && model->reading.source <= TOKENS_ANALYSED && model->reading.ignored <= IGNORE_ALL
        && model->record.scaling < NSCALINGS && model->record.regime < NREGIMES;

    for (size_t k = 0; k < noutputs; k++)
        sound = sound && score_rule_is_sound(&model->rules[k], ngrams->width)
            && (model->rules[k].passages == PASSAGES_NEVER || noutputs == 1
                || model->rules[k].window_column == k);
    if (!sound)
        return archive_damaged(archive, "settings", err);
    if (!scaling_is_sound(model->scales, nfeatures)
        || !are_finite(model->feature_weights, nfeatures * noutputs))
        return archive_damaged(archive, "feature.weights", err);
    return are_finite(ngram_table_row(ngrams, 1), ngrams->count * ngrams->width)
        || archive_damaged(archive, "ngram.weights", err);
}

/* NULL on failure. */
static struct svm_model *read_outline(const struct archive *archive, struct error *err)
{
    struct task task = {0};
    struct needs needs = {0};
    size_t nweights = 0;
    bool ok = task_load(&task, archive, err)
        && archive_names(archive, "feature.names", &needs.features, err)
        && archive_array(archive, "feature.weights", sizeof(float), &nweights, err) != NULL
        && (nweights == needs.features.count * task.noutputs
            || archive_damaged(archive, "feature.weights", err));
    struct svm_model *model = ok ? svm_model_new(&task, &needs) : NULL;

    task_free(&task);
    needs_free(&needs);
    return model;
}

static bool read_contents(struct svm_model *model, const struct archive *archive, struct error *err)
{
    const size_t nfeatures = model->model.needs.features.count;

    return copy_section(model->scales, archive, "feature.scales", sizeof *model->scales, nfeatures,
                        err)
        && copy_section(model->feature_weights, archive, "feature.weights", sizeof(float),
                        nfeatures * model->model.task.noutputs, err)
        && (archive->version == 1 ? svm_read_format1 : read_format2)(model, archive, err)
        && check(model, archive, err);
}

struct svm_model *svm_model_open(const char *path, struct error *err)
{
    bool is_default = path == NULL || (strcmp(path, "default") == 0 && access(path, F_OK) != 0);
    char *default_path = is_default ? data_path("models/default.model") : NULL;
    struct svm_model *model = NULL;
    struct archive archive;

    if (archive_open(&archive, &KIND, is_default ? default_path : path, err))
        model = read_outline(&archive, err);
    if (model != NULL && !read_contents(model, &archive, err)) {
        model_close(&model->model);
        model = NULL;
    }
    archive_close(&archive);
    free(default_path);
    return model;
}
