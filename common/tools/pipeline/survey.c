#include "common/tools/pipeline/survey.h"

#include "common/formats/stream/stream.h"

/* The cell is empty if there is no such column. */
static struct span cell_or_nothing(const struct stream *in, uint32_t column)
{
    return column != NO_COLUMN ? in->cells[column] : SPAN("");
}

static bool survey_test(struct survey *survey, struct stream *training, const char *path,
                        struct error *err)
{
    uint32_t text = stream_column(training, "text"), label = stream_column(training, "label");
    struct names trained = {0};

    while (stream_next(training, err))
        if (cell_or_nothing(training, text).len > 0 && cell_or_nothing(training, label).len > 0)
            names_add(&trained, training->cells[text]);

    struct stream *test = error_is_set(err) ? NULL : stream_open(path, NULL, err);

    if (test != NULL) {
        text = stream_column(test, "text");
        label = stream_column(test, "label");
    }
    while (test != NULL && stream_next(test, err)) {
        survey->ntested++;
        survey->nrepeated += names_find(&trained, cell_or_nothing(test, text)) != NAME_MISSING;
        survey->findings.has_labels |= cell_or_nothing(test, label).len > 0;
    }
    stream_close(test);
    names_free(&trained);
    return !error_is_set(err);
}

bool survey_rows(struct survey *survey, const char *training, const char *test, struct error *err)
{
    struct stream *in = stream_open(training, NULL, err);

    if (in == NULL)
        return false;
    *survey = (struct survey){.findings.has_labels = test == NULL};
    for (uint32_t i = 0; i < in->columns.count; i++)
        survey->findings.has_features |= column_is_feature(names_get(&in->columns, i));

    bool ok = test == NULL || survey_test(survey, in, test, err);

    stream_close(in);
    return ok;
}
