#include "common/formats/input/gold.h"

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/formats/input/labels.h"
#include "common/formats/input/layout.h"

static struct span unquoted(struct span value)
{
    value = span_trim(value);
    if (value.len >= 2 && value.data[0] == '"' && span_ends(value, "\""))
        return (struct span){value.data + 1, value.len - 2};
    return value;
}

/* 0 if the line is one cell, as "0,5" and "1,0" are. */
static char delimiter_in(struct span line)
{
    double number;

    line = span_trim(line);
    for (const char *delimiter = "\t;,"; *delimiter != '\0'; delimiter++)
        if (memchr(line.data, *delimiter, line.len) != NULL
            && !(parse_label_number(unquoted(line), &number) && number <= 1))
            return *delimiter;
    return '\0';
}

static bool read_ahead(struct gold *gold, struct error *err)
{
    gold->ahead = reader_next(gold->in, err);
    if (gold->ahead == READ_BAD)
        return error_at(err, gold->in->name, gold->in->line_number, "%s", gold->in->reason.message);
    return gold->ahead != READ_FAILED;
}

/* Adds `labels` under the id. */
static bool add_row(struct gold *gold, struct span id, struct error *err)
{
    const size_t width = gold->columns.count;
    const uint32_t count = gold->ids.count, row = names_add(&gold->ids, span_trim(id));

    RESERVE(gold->table, gold->capacity, ((size_t)row + 1) * width);
    for (size_t i = 0; i < width; i++) {
        uint32_t value = names_add(&gold->values, span_trim(gold->labels[i]));

        if (row < count && gold->table[row * width + i] != value)
            return error_at(err, gold->in->name, gold->in->line_number,
                            "the id \"%.*s\" comes again with another label; keep one",
                            SPAN_QUOTED(id));
        gold->table[row * width + i] = value;
    }
    return true;
}

/* A table without a header, which can only be understood if it has two columns. */
static bool add_pair(struct gold *gold, char delimiter, struct error *err)
{
    struct span label = gold->in->cells[0], id = span_cut(&label, delimiter);

    if (memchr(label.data, delimiter, label.len) != NULL)
        return error_at(err, gold->in->name, gold->in->line_number,
                        "more than an id and a label; give the file a header that names its id");
    gold->labels[0] = unquoted(label);
    return span_trim(id).len == 0 || add_row(gold, unquoted(id), err);
}

static bool add_record(struct gold *gold, struct error *err)
{
    const struct input *in = gold->in;

    for (size_t column = 0, i = 0; column < in->header.count; column++)
        if (in->roles.is_label[column])
            gold->labels[i++] = in->cells[column];
    return add_row(gold, in->cells[in->roles.column[COLUMN_ID]], err);
}

static bool read_by_id(struct gold *gold, struct error *err)
{
    const bool bare = gold->in->bare;
    const char delimiter = bare ? delimiter_in(gold->in->cells[0]) : '\0';

    gold->by_id = true;
    while (gold->ahead == READ_RECORD)
        if (!(bare ? add_pair(gold, delimiter, err) : add_record(gold, err))
            || !read_ahead(gold, err))
            return false;
    gold->used = allocate((size_t)gold->ids.count + 1, sizeof *gold->used);
    return true;
}

static bool refuse_unlabelled(const struct input *in, struct error *err)
{
    struct buffer list = {0};

    header_list(&in->header, &list);
    error_format(err, in->name, in->header_line,
                 "no label column among %s; choose with --label-column", buffer_string(&list));
    buffer_free(&list);
    return false;
}

/* "agresivo" names a column, but is as likely to be the first value. */
static bool is_heading(struct span line, const struct input_options *options)
{
    return name_suits(unquoted(line), COLUMN_LABEL, options) != APT_NOT
        && (options->chosen[COLUMN_LABEL] != NULL
            || !loosely_listed(unquoted(line), "aggressive,agresivo,offensive,ofensivo"));
}

bool gold_open(struct gold *gold, const struct input_options *options, struct output *tied,
               struct error *err)
{
    const struct input_options own = {
        .encoding = options->encoding,
        .chosen = {[COLUMN_LABEL] = options->chosen[COLUMN_LABEL],
                   [COLUMN_ID] = options->chosen[COLUMN_ID]},
        .positive = options->positive,
        .key = COLUMN_ID,
    };
    struct input *in = gold->in = reader_open(options->labels_path, &own, tied, err);

    if (in == NULL)
        return false;
    layout_name_labels(in, &gold->columns);
    if (in->bare)
        names_add(&gold->columns, SPAN("label"));
    gold->labels = allocate((size_t)gold->columns.count + 1, sizeof *gold->labels);
    if (gold->columns.count == 0)
        return refuse_unlabelled(in, err);
    if (!read_ahead(gold, err))
        return false;
    if (!in->bare || (gold->ahead == READ_RECORD && delimiter_in(in->cells[0]) != '\0'))
        return read_by_id(gold, err);
    gold->is_ahead = gold->ahead != READ_RECORD || !is_heading(in->cells[0], options);
    return true;
}

static bool find_next(struct gold *gold, bool blank_text, struct error *err)
{
    const struct input *in = gold->in;

    if (!gold->is_ahead && !read_ahead(gold, err))
        return false;
    gold->is_ahead = gold->ahead == READ_END;
    gold->labels[0] = gold->ahead == READ_END ? SPAN("") : unquoted(in->cells[0]);
    if (gold->ahead == READ_END)
        return blank_text
            || error_at(err, in->name, in->lines.number,
                        "only %zu labels, and there are more texts; give one label a text",
                        gold->nread);
    gold->nread++;
    return delimiter_in(in->cells[0]) == '\0'
        || error_at(
               err, in->name, in->line_number,
               "\"%.*s\" is more than a label; give one label a line, or a header that names an id",
               SPAN_QUOTED(in->cells[0]));
}

bool gold_find(struct gold *gold, struct span id, bool blank_text, struct error *err)
{
    if (!gold->by_id)
        return find_next(gold, blank_text, err);

    const size_t width = gold->columns.count;
    const uint32_t row = names_find(&gold->ids, span_trim(id));

    for (size_t i = 0; i < width; i++)
        gold->labels[i] =
            row != NAME_MISSING ? names_get(&gold->values, gold->table[row * width + i]) : SPAN("");
    if (row == NAME_MISSING) {
        gold->nunlabelled++;
    } else if (!gold->used[row]) {
        gold->used[row] = true;
        gold->nused++;
    }
    return true;
}

static bool finish_by_id(const struct gold *gold, struct error *err)
{
    if (gold->nused == 0 && gold->nunlabelled > 0)
        return error_at(err, gold->in->name, 0,
                        "none of its ids is a text's; check the files, or name the ids' column "
                        "with --id-column");
    if (gold->nunlabelled > 0)
        notice("%s: texts whose id is not here, and so have no label: %zu", gold->in->name,
               gold->nunlabelled);
    if (gold->nused < gold->ids.count)
        notice("%s: ids that no text has: %zu", gold->in->name, gold->ids.count - gold->nused);
    return true;
}

bool gold_finish(struct gold *gold, struct error *err)
{
    if (gold->by_id)
        return finish_by_id(gold, err);
    for (bool ok = gold->is_ahead || read_ahead(gold, err); ok && gold->ahead != READ_END;
         ok = read_ahead(gold, err))
        if (span_trim(gold->in->cells[0]).len > 0)
            return error_at(err, gold->in->name, gold->in->line_number,
                            "more labels than the %zu texts; give one label a text", gold->nread);
    return !error_is_set(err);
}

void gold_close(struct gold *gold)
{
    reader_close(gold->in);
    names_free(&gold->columns);
    names_free(&gold->ids);
    names_free(&gold->values);
    free(gold->labels);
    free(gold->table);
    free(gold->used);
}
