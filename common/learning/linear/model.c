#include "common/learning/linear/model.h"

#include <unistd.h>

#include "common/base/archive.h"
#include "common/base/data.h"
#include "common/base/memory.h"
#include "common/learning/linear/scorer.h"

_Static_assert(sizeof(struct svm_settings) == 120 && sizeof(struct scale) == 12,
               "these are sections of the file");

static const struct archive_kind KIND = {
    .name = "an SVM model", .version = 1, .cure = "make one with svmtrain"};

static const char *const NGRAM_SECTIONS[NSCOPES] = {"ngram.weights", "ngram.passage_weights"};

static bool save(struct model *common, const char *path, struct error *err)
{
    const struct svm_model *model = (const struct svm_model *)common;
    struct archive_writer writer = {0};
    size_t nfeatures = model->model.needs.features.count;

    archive_add(&writer, "settings", &model->settings, sizeof model->settings);
    archive_add_names(&writer, "feature.names", &model->model.needs.features);
    archive_add(&writer, "feature.scales", model->scales, nfeatures * sizeof *model->scales);
    archive_add(&writer, "feature.weights", model->feature_weights, nfeatures * sizeof(float));
    archive_add(&writer, "ngram.names", model->ngram_names.data, model->ngram_names.len);
    for (int scope = 0; scope < NSCOPES; scope++)
        archive_add(&writer, NGRAM_SECTIONS[scope], model->ngram_weights[scope],
                    model->nngrams * sizeof(float));
    return archive_save(&writer, &KIND, path, err);
}

static void *copy_section(const struct archive *archive, const char *name, size_t item_size,
                          size_t count, struct error *err)
{
    const void *items = archive_exactly(archive, name, item_size, count, err);

    return items != NULL ? memcpy(allocate(count, item_size), items, count * item_size) : NULL;
}

static bool load_weights(const struct archive *archive, const char *name, size_t count,
                         float **weights, struct error *err)
{
    bool finite = true;

    *weights = copy_section(archive, name, sizeof **weights, count, err);
    if (*weights == NULL)
        return false;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite((*weights)[i]) != 0;
    return finite || archive_damaged(archive, name, err);
}

static bool load_settings(struct svm_settings *settings, const struct archive *archive,
                          struct error *err)
{
    const struct svm_settings *stored =
        archive_exactly(archive, "settings", sizeof *stored, 1, err);

    if (stored == NULL)
        return false;
    *settings = *stored;
    return (isfinite(stored->biases[SCOPE_POST]) && isfinite(stored->biases[SCOPE_PASSAGE])
            && isfinite(stored->length_penalty) && calibrations_are_sound(&stored->calibration, 1)
            && stored->positive_label == 1 && stored->word_source <= TOKENS_ANALYSED
            && stored->ignored <= IGNORE_ALL && stored->scaling <= SCALING_NONE
            && stored->regime < NREGIMES)
        || archive_damaged(archive, "settings", err);
}

static bool load_features(struct svm_model *model, const struct archive *archive, struct error *err)
{
    if (!archive_names(archive, "feature.names", &model->model.needs.features, err))
        return false;

    size_t count = model->model.needs.features.count;

    model->scales = copy_section(archive, "feature.scales", sizeof *model->scales, count, err);
    return model->scales != NULL
        && (scaling_is_sound(model->scales, count)
            || archive_damaged(archive, "feature.scales", err))
        && load_weights(archive, "feature.weights", count, &model->feature_weights, err);
}

static bool load_ngrams(struct svm_model *model, const struct archive *archive, struct error *err)
{
    struct span names;
    struct ngram ngram;

    names.data = archive_array(archive, "ngram.names", 1, &names.len, err);
    if (names.data == NULL)
        return false;
    buffer_reserve(&model->ngram_names, names.len + WORD_SLACK);
    buffer_put(&model->ngram_names, names);
    for (names = buffer_span(&model->ngram_names); names.len > 0; model->nngrams++)
        if (!ngram_take(&names, &ngram))
            return archive_damaged(archive, "ngram.names", err);
    for (int scope = 0; scope < NSCOPES; scope++)
        if (!load_weights(archive, NGRAM_SECTIONS[scope], model->nngrams,
                          &model->ngram_weights[scope], err))
            return false;
    return true;
}

struct svm_model *svm_model_new(const struct task *task)
{
    struct svm_model *model = allocate(1, sizeof *model);

    model_start(&model->model, &SVM_LEARNER, task, &(struct needs){.grammar = true});
    return model;
}

void svm_model_finish(struct svm_model *model)
{
    model->model.needs.tokens = model->nngrams > 0 ? model->settings.word_source : TOKENS_NONE;
    model->model.calibrations[0] = model->settings.calibration;
    for (int scope = 0; scope < NSCOPES; scope++)
        lookup_build(&model->lookups[scope], buffer_span(&model->ngram_names),
                     model->ngram_weights[scope], model->nngrams);
}

struct svm_model *svm_model_open(const char *path, struct error *err)
{
    bool is_default = path == NULL || (strcmp(path, "default") == 0 && access(path, F_OK) != 0);
    char *default_path = is_default ? data_path("models/default.model") : NULL;
    struct svm_model *model = svm_model_new(&(struct task){&(struct head){.name = ""}, 1, 1});
    struct archive archive;
    bool ok = archive_open(&archive, &KIND, is_default ? default_path : path, err)
        && load_settings(&model->settings, &archive, err) && load_features(model, &archive, err)
        && load_ngrams(model, &archive, err);

    archive_close(&archive);
    free(default_path);
    if (ok)
        svm_model_finish(model);
    else
        model_close(&model->model);
    return ok ? model : NULL;
}

static void release(struct model *common)
{
    struct svm_model *model = (struct svm_model *)common;

    buffer_free(&model->ngram_names);
    free(model->scales);
    free(model->feature_weights);
    for (int scope = 0; scope < NSCOPES; scope++) {
        free(model->ngram_weights[scope]);
        free(model->lookups[scope].buckets);
    }
}

const struct learner SVM_LEARNER = {scorer_open,    scorer_close, scorer_score,
                                    scorer_explain, save,         release};
