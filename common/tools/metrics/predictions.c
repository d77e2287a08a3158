#include "common/tools/metrics/predictions.h"

#include "common/tools/metrics/answers.h"

uint32_t prediction_column(const struct stream *in, const char *prefix, const char *name)
{
    return column_of_parts(in, prefix, name, "");
}

bool prediction_columns_find(struct prediction_columns *columns, const struct stream *in,
                             const char *prefix, struct error *err)
{
    uint32_t probability = prediction_column(in, prefix, "probability");

    *columns = (struct prediction_columns){
        .label = stream_column(in, "label"),
        .prediction = prediction_column(in, prefix, "prediction"),
        .rank = probability != NO_COLUMN ? probability : prediction_column(in, prefix, "score"),
        .has_probability = probability != NO_COLUMN,
    };
    return columns->prediction != NO_COLUMN || refuse_predictions(in, prefix, "", err);
}

static bool refuse_cell(const struct stream *in, uint32_t column, const char *wanted,
                        struct error *err)
{
    return error_at(err, in->name, in->line_number,
                    "%s \"%.*s\" is not %s; correct it, or predict again",
                    names_get(&in->columns, column).data, SPAN_QUOTED(in->cells[column]), wanted);
}

bool prediction_read(const struct stream *in, const struct prediction_columns *columns,
                     struct prediction *prediction, struct error *err)
{
    double rank;

    /* As a number, because pandas writes 1.0. */
    if (!parse_number(in->cells[columns->prediction], &rank) || (rank != 0 && rank != 1))
        return refuse_cell(in, columns->prediction, "1 or 0", err);
    *prediction = (struct prediction){.label = LABEL_UNKNOWN, .flagged = rank == 1};
    if (columns->label != NO_COLUMN && !stream_label(in, columns->label, &prediction->label, err))
        return false;
    if (columns->rank != NO_COLUMN && !stream_number(in, columns->rank, &rank, err))
        return false;
    prediction->rank = (float)rank;
    return !columns->has_probability || (rank >= 0 && rank <= 1)
        || refuse_cell(in, columns->rank, "from 0 to 1", err);
}

void scoreboard_add(struct scoreboard *scoreboard, const struct prediction *prediction)
{
    if (prediction->label == LABEL_UNKNOWN) {
        scoreboard->unlabelled++;
        return;
    }
    scoreboard->counts.rows[prediction->label][prediction->flagged]++;
    histogram_add(&scoreboard->ranks, prediction->rank, prediction->label == LABEL_AGGRESSIVE);
}

void scoreboard_finish(struct scoreboard *scoreboard)
{
    const size_t rows[2] = {confusion_labelled(&scoreboard->counts, false),
                            confusion_labelled(&scoreboard->counts, true)};

    scoreboard->levels = histogram_levels(&scoreboard->ranks, rows);
}

void scoreboard_free(struct scoreboard *scoreboard)
{
    histogram_free(&scoreboard->ranks);
    free(scoreboard->levels.items);
}
