#include "common/formats/stream/label_reader.h"

#include "common/base/loose.h"
#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/utf8.h"

/* A class of fewer rows is probably a typing mistake. */
enum { FEWEST_IN_A_CLASS = 3 };

struct label_value {
    size_t nrows, first_line;
};

struct label_column {
    uint32_t number;
    struct span name, head; /* "label.A" and "A" */
    struct names values;
    struct label_value *tallies; /* by value */
    uint32_t *cells;             /* by row: a value's number, or NAME_MISSING */
    size_t tallies_capacity, cells_capacity;
};

static void add_column(struct label_reader *reader, const struct stream *in, uint32_t number)
{
    struct span name = names_get(&in->columns, number), head = name;

    span_cut(&head, '.');
    reader->columns[reader->ncolumns++] =
        (struct label_column){.number = number, .name = name, .head = head};
}

bool label_reader_open(struct label_reader *reader, const struct stream *in,
                       const struct task *task, const char *teacher, struct error *err)
{
    uint32_t plain = stream_column(in, "label");

    *reader = (struct label_reader){
        .task = task, .columns = allocate(in->columns.count, sizeof *reader->columns)};
    if (plain != NO_COLUMN)
        add_column(reader, in, plain);
    for (uint32_t column = 0; column < in->columns.count; column++)
        if (span_starts(names_get(&in->columns, column), "label.")
            && !span_is(names_get(&in->columns, column), "label."))
            add_column(reader, in, column);
    if (reader->ncolumns > MAX_HEADS)
        return error_at(err, in->name, 1, "%zu label columns, but the limit is %d; drop some",
                        reader->ncolumns, MAX_HEADS);
    if (teacher == NULL)
        return reader->ncolumns > 0 || stream_require(in, "label", &plain, err);
    if (!verdict_reader_open(&reader->teacher, in, span_of(teacher), err))
        return false;
    reader->task = &reader->teacher.task;
    return task == NULL || task_equal(task, reader->task)
        || error_set(err, "the teacher and the base model have different labels or classes");
}

static void keep_cell(struct label_column *column, const struct stream *in, size_t row)
{
    struct span cell = in->cells[column->number];
    uint32_t nvalues = column->values.count;

    RESERVE(column->cells, column->cells_capacity, row + 1);
    column->cells[row] = cell.len > 0 ? names_add(&column->values, cell) : NAME_MISSING;
    RESERVE(column->tallies, column->tallies_capacity, (size_t)nvalues + 1);
    column->tallies[nvalues] = (struct label_value){0, in->line_number};
    if (cell.len > 0)
        column->tallies[column->cells[row]].nrows++;
}

bool label_read_row(struct label_reader *reader, const struct stream *in, bool *labelled,
                    struct error *err)
{
    struct verdict_reader *teacher = &reader->teacher;
    const size_t noutputs = teacher->task.noutputs;

    if (noutputs > 0 && !verdict_read_row(teacher, in, err))
        return false;
    *labelled = teacher->has_verdict;
    for (size_t c = 0; c < reader->ncolumns; c++)
        *labelled |= in->cells[reader->columns[c].number].len > 0;
    reader->nunlabelled += !*labelled;
    if (!*labelled)
        return true;
    for (size_t c = 0; c < reader->ncolumns; c++)
        keep_cell(&reader->columns[c], in, reader->nrows);
    RESERVE(reader->taught, reader->taught_capacity, (reader->nrows + 1) * noutputs);
    for (size_t k = 0; k < noutputs; k++)
        reader->taught[reader->nrows * noutputs + k] =
            teacher->has_verdict ? (float)teacher->probabilities[k] : NAN;
    reader->nrows++;
    return true;
}

static bool parse_chance(struct span text, double *chance)
{
    return parse_number(text, chance) && *chance >= 0 && *chance <= 1;
}

static bool holds_chances(const struct label_column *column)
{
    double chance;

    for (uint32_t value = 0; value < column->values.count; value++)
        if (!parse_chance(names_get(&column->values, value), &chance))
            return false;
    return true;
}

/* Chances are compared as numbers: 1 and 1.0 are one answer. */
static bool varies(const struct label_column *column)
{
    double first, other;

    for (uint32_t value = 1; value < column->values.count; value++)
        if (!parse_chance(names_get(&column->values, 0), &first)
            || !parse_chance(names_get(&column->values, value), &other) || other != first)
            return true;
    return false;
}

static bool check_class(const struct label_column *column, uint32_t value, const struct stream *in,
                        struct error *err)
{
    struct span name = names_get(&column->values, value);
    struct label_value tally = column->tallies[value];

    if (utf8_valid_prefix(name) < name.len || strlen(name.data) < name.len)
        return error_at(err, in->name, tally.first_line,
                        "%s is not UTF-8 text; run normalize first", column->name.data);
    return tally.nrows >= FEWEST_IN_A_CLASS
        || error_at(err, in->name, tally.first_line,
                    "%s \"%.*s\" is a class of only %zu row%s; correct it if it is a typing "
                    "mistake, or merge or drop the class",
                    column->name.data, SPAN_QUOTED(name), tally.nrows, tally.nrows == 1 ? "" : "s");
}

static int in_natural_order(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static bool list_classes(struct names *classes, const struct label_column *column,
                         const struct stream *in, struct error *err)
{
    const uint32_t count = column->values.count;
    const char **sorted = allocate(count, sizeof *sorted);
    bool ok = true;

    for (uint32_t value = 0; value < count; value++) {
        sorted[value] = names_get(&column->values, value).data;
        ok = ok && check_class(column, value, in, err);
    }
    qsort(sorted, count, sizeof *sorted, in_natural_order);
    for (uint32_t k = 0; k < count; k++)
        names_add(classes, span_of(sorted[k]));
    free(sorted);
    return ok;
}

static bool add_head(struct task *task, const struct label_column *column, bool alone,
                     const struct stream *in, struct error *err)
{
    struct names classes = {0};
    bool ok = holds_chances(column) || list_classes(&classes, column, in, err);

    task_add_head(task, column->head, &classes);
    names_free(&classes);
    /* Among several labels, one that never applies is simply never predicted. */
    if (ok && !varies(column) && !alone && holds_chances(column))
        notice("every %s is %.*s, so it will always be predicted so", column->name.data,
               SPAN_QUOTED(names_get(&column->values, 0)));
    else if (ok && !varies(column))
        return error_at(err, in->name, in->line_number,
                        "one class only: every %s is %.*s; add rows of another class, or name "
                        "the aggressive values with normalize --positive",
                        column->name.data, SPAN_QUOTED(names_get(&column->values, 0)));
    return ok
        && (task->noutputs <= MAX_OUTPUTS
            || error_at(err, in->name, 1, "over %d classes; check the label column", MAX_OUTPUTS));
}

/* A file with only the class NO comes from normalize as 0. */
static uint32_t class_of(const struct head *head, struct span value)
{
    const char *words = span_is(value, "0") ? NO_WORDS : span_is(value, "1") ? YES_WORDS : "";
    uint32_t class = names_find(&head->classes, value);

    for (uint32_t k = 0; class == NAME_MISSING && k < head->classes.count; k++)
        class = loosely_listed(names_get(&head->classes, k), words) ? k : class;
    return class;
}

static bool set_target(float *targets, const struct head *head, struct span value)
{
    uint32_t class = class_of(head, value);
    double chance = 0;

    if (head_is_binary(head) ? !parse_chance(value, &chance) : class == NAME_MISSING)
        return false;
    for (size_t k = 0; k < head->width; k++)
        targets[head->first + k] = k == class ? 1 : (float)chance;
    return true;
}

static bool set_targets(struct examples *examples, const struct label_column *column,
                        const struct stream *in, struct error *err)
{
    const struct head *head = task_find(&examples->task, column->head);

    if (head == NULL)
        return column->values.count == 0
            || error_at(err, in->name, 1, "the model to follow has no label like \"%s\"; drop it",
                        column->name.data);
    for (size_t row = 0; row < examples->count; row++) {
        uint32_t value = column->cells[row];

        if (value != NAME_MISSING
            && !set_target(examples->targets + row * examples->task.noutputs, head,
                           names_get(&column->values, value)))
            return error_at(err, in->name, column->tallies[value].first_line,
                            "%s \"%.*s\" is not %s", column->name.data,
                            SPAN_QUOTED(names_get(&column->values, value)),
                            head_is_binary(head) ? "1, 0 or empty; name the aggressive values with "
                                                   "normalize --positive"
                                                 : "a class of the model to follow");
    }
    return true;
}

bool label_reader_finish(struct label_reader *reader, const struct stream *in,
                         struct examples *examples, struct error *err)
{
    struct task *task = &examples->task;
    size_t nvaried = 0;

    if (reader->nunlabelled > 0)
        notice("skipped %zu row%s without a label", reader->nunlabelled,
               reader->nunlabelled == 1 ? "" : "s");
    if (reader->nrows == 0)
        return error_at(err, in->name, in->line_number,
                        "no labelled rows; training needs some of each class");
    for (size_t c = 0; c < reader->ncolumns; c++)
        nvaried += varies(&reader->columns[c]);
    if (reader->task != NULL)
        *task = task_copy(reader->task);
    for (size_t c = 0; reader->task == NULL && c < reader->ncolumns; c++)
        if (reader->columns[c].values.count > 0
            && !add_head(task, &reader->columns[c], nvaried == 0, in, err))
            return false;
    examples->targets = allocate(reader->nrows * task->noutputs, sizeof *examples->targets);
    for (size_t i = 0; i < reader->nrows * task->noutputs; i++)
        examples->targets[i] = reader->taught != NULL ? reader->taught[i] : NAN;
    for (size_t c = 0; c < reader->ncolumns; c++)
        if (!set_targets(examples, &reader->columns[c], in, err))
            return false;
    examples_stratify(examples);
    return true;
}

void label_reader_close(struct label_reader *reader)
{
    for (size_t c = 0; c < reader->ncolumns; c++) {
        names_free(&reader->columns[c].values);
        free(reader->columns[c].tallies);
        free(reader->columns[c].cells);
    }
    free(reader->columns);
    free(reader->taught);
    verdict_reader_close(&reader->teacher);
}
