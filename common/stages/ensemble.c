#include "common/stages/ensemble.h"

#include "common/base/memory.h"

/* Keeps the score finite, and is too small to show in a probability. */
static const double MARGIN = 1e-7;

struct voter {
    uint32_t probability, note; /* columns; the second may be NO_COLUMN */
    double weight;
};

struct panel {
    struct voter *voters;
    size_t count, capacity;
    double total_weight;
};

bool ensemble_parse_member(const char *text, struct ensemble_member *member)
{
    struct span rest = span_of(text);

    *member = (struct ensemble_member){span_cut(&rest, '='), 1};
    return strchr(text, '=') == NULL || (parse_number(rest, &member->weight) && member->weight > 0);
}

static uint32_t prefixed_column(const struct stream *in, struct span prefix, const char *name)
{
    char *whole = string_printf("%.*s%s", (int)prefix.len, prefix.data, name);
    uint32_t column = stream_column(in, whole);

    free(whole);
    return column;
}

static bool seat(struct panel *panel, const struct stream *in, struct ensemble_member member,
                 struct error *err)
{
    struct voter voter = {prefixed_column(in, member.prefix, "probability"),
                          prefixed_column(in, member.prefix, "note"), member.weight};

    if (voter.probability == NO_COLUMN)
        return error_at(err, in->name, 1,
                        "no column \"%.*sprobability\"; run a predictor with --prefix '%.*s' first",
                        SPAN_QUOTED(member.prefix), SPAN_QUOTED(member.prefix));
    RESERVE(panel->voters, panel->capacity, panel->count + 1);
    panel->voters[panel->count++] = voter;
    panel->total_weight += voter.weight;
    return true;
}

/* A user's column may be called fraud_probability, but will hardly come with the other three.
 * Those under "input." are an earlier run's, moved aside. */
static bool is_predictor(const struct stream *in, struct span prefix)
{
    return prefix.len > 0 && !span_starts(prefix, "input.")
        && prefixed_column(in, prefix, "prediction") != NO_COLUMN
        && prefixed_column(in, prefix, "score") != NO_COLUMN
        && prefixed_column(in, prefix, "note") != NO_COLUMN;
}

static bool seat_all(struct panel *panel, const struct stream *in, struct error *err)
{
    for (uint32_t column = 0; column < in->columns.count; column++) {
        struct span prefix = names_get(&in->columns, column);

        if (!span_ends(prefix, "probability"))
            continue;
        prefix.len -= strlen("probability");
        if (is_predictor(in, prefix) && !seat(panel, in, (struct ensemble_member){prefix, 1}, err))
            return false;
    }
    return panel->count >= 2
        || error_at(err, in->name, 1,
                    "found the columns of %s; run two or more, each with its own --prefix",
                    panel->count == 0 ? "no predictor" : "only one predictor");
}

static bool mean_probability(const struct panel *panel, const struct stream *in, double *mean,
                             struct error *err)
{
    *mean = 0;
    for (size_t i = 0; i < panel->count; i++) {
        uint32_t column = panel->voters[i].probability;
        double probability;

        if (!stream_number(in, column, &probability, err))
            return false;
        if (probability < 0 || probability > 1)
            return error_at(
                err, in->name, in->line_number, "%.*s is %.*s; a probability lies between 0 and 1",
                SPAN_QUOTED(names_get(&in->columns, column)), SPAN_QUOTED(in->cells[column]));
        *mean += probability * panel->voters[i].weight / panel->total_weight;
    }
    return true;
}

static struct span first_note(const struct panel *panel, const struct stream *in)
{
    for (size_t i = 0; i < panel->count; i++) {
        uint32_t column = panel->voters[i].note;

        if (column != NO_COLUMN && in->cells[column].len > 0)
            return in->cells[column];
    }
    return SPAN("");
}

static bool vote(const struct panel *panel, struct stream *in, struct verdicts *verdicts,
                 struct error *err)
{
    const struct calibration calibration = {.slope = 1, .threshold = ENSEMBLE_THRESHOLD};
    double mean;

    while (stream_next(in, err) && mean_probability(panel, in, &mean, err)) {
        struct buffer *row = &verdicts->out->pending;

        mean = fmin(fmax(mean, MARGIN), 1 - MARGIN);
        verdicts_put_current(verdicts, in, &calibration, log(mean / (1 - mean)));
        /* The note comes last. The members may have seen features that are now dropped. */
        if (span_ends(buffer_span(row), "\t"))
            buffer_put(row, first_note(panel, in));
        if (!output_end_row(verdicts->out, err))
            break;
    }
    return !error_is_set(err);
}

bool ensemble_rows(struct stream *in, const struct ensemble_member *members, size_t count,
                   const struct verdict_options *options, struct output *out, struct error *err)
{
    struct panel panel = {0};
    struct verdicts verdicts = {0};
    bool ok = count > 0 || seat_all(&panel, in, err);

    for (size_t i = 0; ok && i < count; i++)
        ok = seat(&panel, in, members[i], err);
    ok = ok && verdicts_open(&verdicts, in, options, NULL, out, err)
        && vote(&panel, in, &verdicts, err);
    verdicts_free(&verdicts);
    free(panel.voters);
    return ok;
}
