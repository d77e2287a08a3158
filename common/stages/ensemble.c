#include "common/stages/ensemble.h"

#include "common/base/memory.h"
#include "common/formats/stream/post_reader.h"
#include "common/formats/stream/verdict_reader.h"

/* Keeps the score finite, and is too small to show in a probability. */
static const double MARGIN = 1e-7;

struct voter {
    struct verdict_reader reader;
    double weight;
};

struct panel {
    struct voter *voters;
    size_t count, capacity;
    double total_weight;

    double threshold;
    uint32_t note_column;
    double *probabilities, *scores, *votes; /* by output */
    uint32_t *choices;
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
    RESERVE(panel->voters, panel->capacity, panel->count + 1);

    struct voter *voter = &panel->voters[panel->count++];

    voter->weight = member.weight;
    panel->total_weight += member.weight;
    return verdict_reader_open(&voter->reader, in, member.prefix, err)
        && (task_equal(&voter->reader.task, &panel->voters[0].reader.task)
            || error_at(err, in->name, 1,
                        "the predictor \"%.*s\" has other labels or classes than the first; train "
                        "them on the same task",
                        SPAN_QUOTED(member.prefix)));
}

/* A user's column may be called fraud_note, but will hardly come with a predictor's others. Those
 * under "input." are an earlier run's, moved aside. */
static bool is_predictor(const struct stream *in, struct span prefix)
{
    struct verdict_reader trial = {0};
    struct error absent = {0};
    bool found = prefix.len > 0 && !span_starts(prefix, "input.")
        && verdict_reader_open(&trial, in, prefix, &absent)
        && trial.prediction_columns[0] != NO_COLUMN
        && (!task_is_simple(&trial.task) || prefixed_column(in, prefix, "score") != NO_COLUMN);

    verdict_reader_close(&trial);
    return found;
}

static bool seat_all(struct panel *panel, const struct stream *in, struct error *err)
{
    for (uint32_t column = 0; column < in->columns.count; column++) {
        struct span prefix = names_get(&in->columns, column);

        if (!span_ends(prefix, "note"))
            continue;
        prefix.len -= strlen("note");
        if (is_predictor(in, prefix) && !seat(panel, in, (struct ensemble_member){prefix, 1}, err))
            return false;
    }
    return panel->count >= 2
        || error_at(err, in->name, 1,
                    "found the columns of %s; run two or more, each with its own --prefix",
                    panel->count == 0 ? "no predictor" : "only one predictor");
}

static void count_votes(struct panel *panel, const struct voter *voter)
{
    const struct task *task = &voter->reader.task;
    const struct result *result = &voter->reader.result;

    for (size_t k = 0; k < task->noutputs; k++)
        panel->probabilities[k] += result->probabilities[k] * voter->weight / panel->total_weight;
    for (size_t h = 0; h < task->nheads; h++)
        if (!head_is_binary(&task->heads[h]))
            panel->votes[task->heads[h].first + result->choices[h]] += voter->weight;
}

/* Each member has tuned its choice of class to the metric, which the likeliest class would undo.
 * So the members vote, and the probabilities break a tie. */
static uint32_t choose(const struct panel *panel, const struct head *head)
{
    const double *chances = panel->probabilities + head->first, *votes = panel->votes + head->first;
    uint32_t best = 0;

    if (head_is_binary(head))
        return chances[0] >= panel->threshold;
    for (uint32_t k = 1; k < head->width; k++)
        if (votes[k] > votes[best] || (votes[k] == votes[best] && chances[k] > chances[best]))
            best = k;
    return best;
}

static void moderate(const struct panel *panel, struct result *result)
{
    struct calibration alike[1 + NCATEGORIES];

    for (size_t k = 0; k < COUNT_OF(alike); k++)
        alike[k].threshold = panel->threshold;
    moderation_agree(panel->choices, panel->probabilities, alike);
    result->severity = moderation_severity(result, alike);
}

static bool decide(struct panel *panel, const struct stream *in, struct result *result,
                   struct error *err)
{
    const struct task *task = &panel->voters[0].reader.task;

    *result =
        (struct result){panel->scores, panel->probabilities, panel->choices, .note = NOTE_NONE};
    memset(panel->probabilities, 0, task->noutputs * sizeof *panel->probabilities);
    memset(panel->votes, 0, task->noutputs * sizeof *panel->votes);
    for (struct voter *voter = panel->voters; voter < panel->voters + panel->count; voter++) {
        if (!verdict_read_row(&voter->reader, in, err))
            return false;
        if (result->note == NOTE_NONE || !voter->reader.has_verdict)
            result->note = voter->reader.result.note;
        count_votes(panel, voter);
    }
    if (row_is_set_aside(in, panel->note_column))
        result->note = NOTE_ERROR;
    for (size_t k = 0; k < task->noutputs; k++) {
        double mean = fmin(fmax(panel->probabilities[k], MARGIN), 1 - MARGIN);

        panel->scores[k] = log(mean / (1 - mean));
        panel->probabilities[k] = rint(sigmoid(panel->scores[k]) * 1e6) / 1e6;
    }
    for (size_t h = 0; h < task->nheads; h++)
        panel->choices[h] = choose(panel, &task->heads[h]);
    if (task_is_moderation(task))
        moderate(panel, result);
    return true;
}

static bool vote(struct panel *panel, struct stream *in, struct verdict_writer *writer,
                 struct output *out, struct error *err)
{
    const struct task *task = &panel->voters[0].reader.task;
    struct result result;
    bool ok = verdict_writer_start(writer, in, task, NULL, out, err);

    panel->probabilities = allocate(task->noutputs, sizeof *panel->probabilities);
    panel->scores = allocate(task->noutputs, sizeof *panel->scores);
    panel->votes = allocate(task->noutputs, sizeof *panel->votes);
    panel->choices = allocate(task->nheads, sizeof *panel->choices);
    while (ok && stream_next(in, err) && decide(panel, in, &result, err)) {
        relay_row(&writer->relay, in, &out->pending);
        verdict_put(writer, NULL, &result, 0, &out->pending);
        ok = output_end_row(out, err);
    }
    free(panel->probabilities);
    free(panel->scores);
    free(panel->votes);
    free(panel->choices);
    return !error_is_set(err);
}

bool ensemble_rows(struct stream *in, const struct ensemble_member *members, size_t count,
                   const struct verdict_options *options, struct output *out, struct error *err)
{
    double threshold = options->classifier.threshold;
    struct panel panel = {.threshold = threshold >= 0 ? threshold : ENSEMBLE_THRESHOLD,
                          .note_column = stream_column(in, "note")};
    struct verdict_writer writer = {0};
    bool ok = count > 0 || seat_all(&panel, in, err);

    for (size_t i = 0; ok && i < count; i++)
        ok = seat(&panel, in, members[i], err);
    ok =
        ok && verdict_writer_open(&writer, in, options, err) && vote(&panel, in, &writer, out, err);
    verdict_writer_close(&writer);
    for (size_t i = 0; i < panel.count; i++)
        verdict_reader_close(&panel.voters[i].reader);
    free(panel.voters);
    return ok;
}
