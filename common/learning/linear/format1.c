/* Format 1 has one output, names in place of keys, and a second weight for each n-gram in windows.
 */
#include "common/learning/linear/model.h"

struct format1_settings {
    double bias, window_bias, length_penalty;
    struct calibration calibration;
    uint32_t positive_label, source, ignored;
    uint32_t windows_above; /* 0: never */
    struct svm_record record;
};

_Static_assert(sizeof(struct format1_settings) == 120, "this is a section of the file");

static void take_settings(struct svm_model *model, const struct format1_settings *settings)
{
    model->reading =
        (struct gram_reading){.source = settings->source, .ignored = settings->ignored};
    model->record = settings->record;
    model->names_are_private = true;
    model->model.calibrations[0] = settings->calibration;
    model->rules[0] = (struct score_rule){
        .bias = settings->bias,
        .length_penalty = settings->length_penalty,
        .window_bias = settings->window_bias,
        .window_scale = 1,
        .passages = settings->windows_above > 0 ? PASSAGES_IF_LONG : PASSAGES_NEVER,
        .windows_above = settings->windows_above,
        .longest_whole = 96,
        .window_column = 1,
    };
}

/* The names lie end to end, each with a space after its last part, which becomes a newline. */
static bool take_names(struct ngram_table *table, struct span stored)
{
    struct ngram ngram;

    buffer_reserve(&table->names, stored.len + WORD_SLACK);
    buffer_put(&table->names, stored);

    struct span rest = buffer_span(&table->names);

    for (size_t i = 0; i < table->count; i++) {
        if (!ngram_take(&rest, &ngram))
            return false;
        table->keys[i] = ngram.key;
        table->names.data[rest.data - table->names.data - 1] = '\n';
    }
    return rest.len == 0;
}

bool svm_read_format1(struct svm_model *model, const struct archive *archive, struct error *err)
{
    const struct format1_settings *settings =
        archive_exactly(archive, "settings", sizeof *settings, 1, err);
    size_t count = 0;
    const float *whole = archive_array(archive, "ngram.weights", sizeof(float), &count, err);
    const float *windows =
        archive_exactly(archive, "ngram.passage_weights", sizeof(float), count, err);
    struct span names;

    names.data = archive_array(archive, "ngram.names", 1, &names.len, err);
    if (settings == NULL || whole == NULL || windows == NULL || names.data == NULL)
        return false;
    take_settings(model, settings);

    struct ngram_table table = ngram_table_new(count, 2);
    bool sound = take_names(&table, names);

    for (size_t i = 0; i < count; i++) {
        ngram_table_row(&table, i + 1)[0] = whole[i];
        ngram_table_row(&table, i + 1)[1] = windows[i];
    }
    table.count = sound ? count : 0;
    ngram_table_index(&table);
    svm_model_set_ngrams(model, table);
    return sound || archive_damaged(archive, "ngram.names", err);
}
