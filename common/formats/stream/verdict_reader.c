#include "common/formats/stream/verdict_reader.h"

#include "common/base/memory.h"

/* Adds what follows "STEM." in the name of each column that opens so, and frees the stem. */
static void list_under(struct names *found, const struct stream *in, char *stem)
{
    size_t len = strlen(stem);

    for (uint32_t column = 0; column < in->columns.count; column++) {
        struct span name = names_get(&in->columns, column);

        if (span_starts(name, stem) && name.len > len + 1 && name.data[len] == '.')
            names_add(found, span_after(name, len + 1));
    }
    free(stem);
}

static uint32_t take_column(const struct stream *in, char *name)
{
    uint32_t column = stream_column(in, name);

    free(name);
    return column;
}

/* Whether probability.NAME belongs to a head with a name, and so is no class of the one without. */
static bool is_under_head(struct span name, const struct names *heads)
{
    for (uint32_t h = 0; h < heads->count; h++) {
        struct span head = names_get(heads, h);

        if (span_starts(name, head.data) && (name.len == head.len || name.data[head.len] == '.'))
            return true;
    }
    return false;
}

static void add_head(struct verdict_reader *reader, const struct stream *in, const char *prefix,
                     struct span name, const struct names *named_heads)
{
    const struct head named = {.name = (char *)name.data};
    struct names found = {0}, classes = {0};

    if (take_column(in, head_column(&named, prefix, reader->needed)) == NO_COLUMN)
        return;
    list_under(&found, in, head_column(&named, prefix, "probability"));
    for (uint32_t i = 0; i < found.count; i++)
        if (name.len > 0 || !is_under_head(names_get(&found, i), named_heads))
            names_add(&classes, names_get(&found, i));
    task_add_head(&reader->task, name, classes.count > 1 ? &classes : NULL);
    names_free(&found);
    names_free(&classes);
}

static void find_columns(struct verdict_reader *reader, const struct stream *in, const char *prefix,
                         size_t h)
{
    const struct head *head = &reader->task.heads[h];
    char *own = head_column(head, prefix, "probability");

    reader->prediction_columns[h] = take_column(in, head_column(head, prefix, "prediction"));
    reader->probability_columns[head->first] = stream_column(in, own);
    for (uint32_t k = 0; k < head->classes.count; k++)
        reader->probability_columns[head->first + k] =
            take_column(in, string_printf("%s.%s", own, names_get(&head->classes, k).data));
    free(own);
}

bool verdict_reader_find(struct verdict_reader *reader, const struct stream *in, struct span prefix,
                         const char *needed)
{
    const struct task *task = &reader->task;
    char *own = string_from(prefix);
    struct names heads = {0};

    *reader = (struct verdict_reader){.needed = needed,
                                      .note_column = take_column(in, string_printf("%snote", own))};
    list_under(&heads, in, string_printf("%sprediction", own));
    add_head(reader, in, own, SPAN(""), &heads);
    for (uint32_t h = 0; h < heads.count && h < MAX_HEADS; h++)
        add_head(reader, in, own, names_get(&heads, h), &heads);
    reader->probability_columns = allocate(task->noutputs, sizeof(uint32_t));
    reader->prediction_columns = allocate(task->nheads, sizeof(uint32_t));
    reader->result.probabilities = reader->probabilities = allocate(task->noutputs, sizeof(double));
    reader->result.choices = reader->choices = allocate(task->nheads, sizeof(uint32_t));
    for (size_t h = 0; h < task->nheads; h++)
        find_columns(reader, in, own, h);
    names_free(&heads);
    free(own);
    return task->nheads > 0;
}

bool verdict_reader_open(struct verdict_reader *reader, const struct stream *in, struct span prefix,
                         struct error *err)
{
    return verdict_reader_find(reader, in, prefix, "probability")
        || error_at(err, in->name, 1,
                    "no column \"%.*sprobability\"; run a predictor with --prefix '%.*s' first",
                    SPAN_QUOTED(prefix), SPAN_QUOTED(prefix));
}

static bool read_probability(const struct stream *in, uint32_t column, double *probability,
                             struct error *err)
{
    return stream_number(in, column, probability, err)
        && ((*probability >= 0 && *probability <= 1)
            || error_at(
                err, in->name, in->line_number, "%.*s is %.*s; a probability lies between 0 and 1",
                SPAN_QUOTED(names_get(&in->columns, column)), SPAN_QUOTED(in->cells[column])));
}

/* As a number, because pandas writes 1.0. */
static bool read_yes_or_no(const struct stream *in, uint32_t column, uint32_t *choice,
                           struct error *err)
{
    double value = 0;
    bool ok = parse_number(in->cells[column], &value) && (value == 0 || value == 1);

    *choice = value == 1;
    return ok
        || error_at(err, in->name, in->line_number,
                    "%.*s \"%.*s\" is not 1 or 0, and there is no probability for each class; "
                    "correct it, or predict again",
                    SPAN_QUOTED(names_get(&in->columns, column)), SPAN_QUOTED(in->cells[column]));
}

static bool read_choice(struct verdict_reader *reader, const struct stream *in, size_t h,
                        struct error *err)
{
    const struct head *head = &reader->task.heads[h];
    const double *chances = reader->probabilities + head->first;
    uint32_t column = reader->prediction_columns[h];
    uint32_t likeliest = head_is_binary(head) && chances[0] >= 0.5;

    if (head_is_binary(head) && column != NO_COLUMN)
        return read_yes_or_no(in, column, &reader->choices[h], err);

    uint32_t named =
        column != NO_COLUMN ? names_find(&head->classes, in->cells[column]) : NAME_MISSING;

    for (uint32_t k = 1; k < head->width; k++)
        likeliest = chances[k] > chances[likeliest] ? k : likeliest;
    reader->choices[h] = named != NAME_MISSING ? named : likeliest;
    return true;
}

void verdict_read_note(struct verdict_reader *reader, const struct stream *in)
{
    reader->result.note = NOTE_NONE;
    for (int note = 0; reader->note_column != NO_COLUMN && note < NNOTES; note++)
        if (span_is(in->cells[reader->note_column], NOTE_NAMES[note]))
            reader->result.note = note;
    if (reader->prediction_columns[0] != NO_COLUMN
        && in->cells[reader->prediction_columns[0]].len == 0)
        reader->result.note = NOTE_ERROR; /* the note's column may have been cut away */
    reader->has_verdict = reader->result.note != NOTE_ERROR;
}

bool verdict_read_row(struct verdict_reader *reader, const struct stream *in, struct error *err)
{
    verdict_read_note(reader, in);
    if (!reader->has_verdict)
        return true;
    for (size_t k = 0; k < reader->task.noutputs; k++)
        if (reader->probability_columns[k] != NO_COLUMN
            && !read_probability(in, reader->probability_columns[k], &reader->probabilities[k],
                                 err))
            return false;
    for (size_t h = 0; h < reader->task.nheads; h++)
        if (!read_choice(reader, in, h, err))
            return false;
    return true;
}

void verdict_reader_close(struct verdict_reader *reader)
{
    task_free(&reader->task);
    free(reader->probability_columns);
    free(reader->prediction_columns);
    free(reader->probabilities);
    free(reader->choices);
}

bool reason_take(struct span *text, struct reason *reason)
{
    while (text->len > 0) {
        struct span entry = span_cut(text, ' ');
        const char *equals = memrchr(entry.data, '=', entry.len);

        if (equals == NULL || span_starts(entry, "(rest)="))
            continue;
        *reason = (struct reason){.name = span_between(entry.data, equals)};
        reason->is_word = !column_is_feature(reason->name);
        if (parse_number(span_after(entry, reason->name.len + 1), &reason->weight))
            return true;
    }
    return false;
}
