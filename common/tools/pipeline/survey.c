#include "common/tools/pipeline/survey.h"

#include "common/tools/metrics/classes.h"

/* The cell is empty if there is no such column. */
static struct span cell_or_nothing(const struct stream *in, uint32_t column)
{
    return column != NO_COLUMN ? in->cells[column] : SPAN("");
}

static bool row_has_label(const struct stream *in)
{
    for (uint32_t column = 0; column < in->columns.count; column++)
        if (column_is_label(names_get(&in->columns, column)) && in->cells[column].len > 0)
            return true;
    return false;
}

static bool survey_test(struct survey *survey, struct stream *training, const char *path,
                        struct error *err)
{
    uint32_t text = stream_column(training, "text");
    struct names trained = {0};

    while (stream_next(training, err))
        if (cell_or_nothing(training, text).len > 0 && row_has_label(training))
            names_add(&trained, training->cells[text]);

    struct stream *test = error_is_set(err) ? NULL : stream_open(path, NULL, err);

    if (test != NULL)
        text = stream_column(test, "text");
    while (test != NULL && stream_next(test, err)) {
        survey->ntested++;
        survey->nrepeated += names_find(&trained, cell_or_nothing(test, text)) != NAME_MISSING;
        survey->findings.has_labels = survey->findings.has_labels || row_has_label(test);
    }
    stream_close(test);
    names_free(&trained);
    return !error_is_set(err);
}

/* "lf.feelings" of "lf.feelings.insult", and "emb" of any vector's column. */
static struct span category_of(struct span feature)
{
    size_t start = span_starts(feature, "lf.") ? strlen("lf.") : 0;

    return (struct span){feature.data, start + strcspn(feature.data + start, ".")};
}

bool survey_rows(struct survey *survey, const char *training, const char *test, struct error *err)
{
    struct stream *in = stream_open(training, NULL, err);

    *survey = (struct survey){.findings.has_labels = test == NULL};
    if (in == NULL)
        return false;
    for (uint32_t i = 0; i < in->columns.count; i++)
        if (column_is_feature(names_get(&in->columns, i)))
            names_add(&survey->findings.categories, category_of(names_get(&in->columns, i)));

    bool ok = test == NULL || survey_test(survey, in, test, err);

    stream_close(in);
    return ok;
}
