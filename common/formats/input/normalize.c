#include "common/formats/input/normalize.h"

#include <sys/stat.h>

#include "common/base/notice.h"
#include "common/base/utf8.h"
#include "common/formats/input/jsonl.h"
#include "common/formats/input/labels.h"
#include "common/formats/input/layout.h"
#include "common/formats/input/rejects.h"
#include "common/formats/stream/escape.h"
#include "common/language/text/clean.h"

_Static_assert((int)CLEAN_SLACK <= (int)SOURCE_SLACK, "cells are cleaned where they lie");

struct job {
    const struct input_options *options;
    struct output *out;
    struct column_plan layout;
    struct labeller labels;
    struct rejects rejects;
    size_t nrecords;
    struct buffer unescaped, cleaned;
};

static bool is_utf8(struct span text)
{
    return utf8_valid_prefix(text) == text.len;
}

static void put_cell(struct buffer *row, const struct input *in, struct span cell)
{
    if (in->escaped)
        buffer_put(row, cell);
    else
        cell_put(row, cell);
}

static bool put_cleaned(struct job *job, const struct input *in)
{
    struct span text = in->cells[in->roles.column[COLUMN_TEXT]];

    if (in->escaped) {
        job->unescaped.len = 0;
        buffer_reserve(&job->unescaped, text.len + CLEAN_SLACK);
        text = cell_text(text, &job->unescaped);
    }
    job->cleaned.len = 0;
    if (!clean_text(text, &job->cleaned))
        return false;
    cell_put(&job->out->pending, buffer_span(&job->cleaned));
    return true;
}

/* Appends the cells, each followed by a tab. False if one is not UTF-8. */
static bool put_row(struct job *job, const struct input *in, struct span label)
{
    const struct column_plan *layout = &job->layout;
    const bool cleans = layout->source[layout->text] == NO_COLUMN;
    struct buffer *row = &job->out->pending;

    for (uint32_t column = 0; column < layout->columns.count; column++) {
        uint32_t source = layout->source[column];

        if (column == layout->id && (source == NO_COLUMN || in->lacks_id)) {
            buffer_put_integer(row, job->nrecords);
        } else if (column == layout->text && cleans) {
            if (!put_cleaned(job, in))
                return false;
        } else {
            struct span cell = column == layout->label ? label
                : source != NO_COLUMN                  ? in->cells[source]
                                                       : SPAN("");

            /* Cleaning checks the text on its way, which spares a pass over the longest cell. */
            if (!(column == layout->raw && cleans) && !is_utf8(cell))
                return false;
            put_cell(row, in, cell);
        }
        buffer_putc(row, '\t');
    }
    return true;
}

/* The answer to a bad record: its id, if that could be made out, and the note. */
static void put_error_row(struct job *job, const struct input *in)
{
    const struct column_plan *layout = &job->layout;
    struct buffer *row = &job->out->pending;
    uint32_t id = layout->source[layout->id];

    for (uint32_t column = 0; column < layout->columns.count; column++) {
        if (column == layout->id && (id == NO_COLUMN || in->lacks_id))
            buffer_put_integer(row, job->nrecords);
        else if (column == layout->id && is_utf8(in->cells[id]))
            put_cell(row, in, in->cells[id]);
        else if (column == layout->note)
            buffer_puts(row, "error");
        buffer_putc(row, '\t');
    }
}

static bool find_label(struct job *job, const struct input *in, enum reading reading,
                       struct span *label, struct error *err)
{
    uint32_t column = in->roles.column[COLUMN_LABEL];

    *label = SPAN("");
    if (job->options->labels_path != NULL) {
        if (!labels_read(&job->labels, span_trim(in->record).len == 0, label, err))
            return false;
    } else if (column != NO_COLUMN) {
        *label = in->cells[column];
    } else {
        return true;
    }
    if (reading == READ_RECORD)
        *label = labels_translate(&job->labels, *label);
    return true;
}

static bool set_aside(struct job *job, struct input *in, struct error *err)
{
    if (job->options->rejects_path == NULL)
        return error_at(err, in->name, in->line_number,
                        "%s (--rejects FILE sets such records aside)", in->reason.message);
    put_error_row(job, in);
    return rejects_add(&job->rejects, in, err);
}

static bool answer(struct job *job, struct input *in, enum reading reading, struct error *err)
{
    struct buffer *row = &job->out->pending;
    const size_t start = row->len;
    struct span label;

    notice_rows(++job->nrecords);
    if (!find_label(job, in, reading, &label, err))
        return false;
    if (reading == READ_RECORD && !put_row(job, in, label)) {
        row->len = start;
        reading = job->options->encoding != NULL
            ? reader_refuse(in, "invalid bytes for %s; name the right encoding with --encoding",
                            job->options->encoding)
            : reader_refuse(in,
                            "invalid UTF-8; name the file's encoding with --encoding, such as "
                            "WINDOWS-1252");
    }
    if (reading == READ_BAD && !set_aside(job, in, err))
        return false;
    row->len--;
    return output_end_row(job->out, err);
}

/* What was decided on the user's behalf, and might not be what they meant. */
static void remark_on_header(const struct input *in)
{
    if (in->titles > 0)
        notice("%s:%zu: this is the header, so the %zu line%s above it %s skipped", in->name,
               in->header_line, in->titles, in->titles == 1 ? "" : "s",
               in->titles == 1 ? "is" : "are");
    if (in->shape.doubtful)
        notice("%s:%zu: \"%.*s\" is taken as a header; if it is a text, use --format lines",
               in->name, in->header_line, SPAN_QUOTED(in->header.names[0]));
    if (in->roles.label_in_doubt)
        notice("%s:%zu: several columns could be the label; choose one with --label-column",
               in->name, in->header_line);
}

/* Names the late keys from number `first` on, and returns how many there are in all. */
static uint32_t remark_on_keys(const struct input *in, uint32_t first)
{
    const struct names *late = jsonl_late_keys(in->jsonl);
    struct buffer list = {0};

    for (uint32_t i = first; i < late->count; i++)
        buffer_printf(&list, "%s\"%.*s\"", i > first ? ", " : "", SPAN_QUOTED(names_get(late, i)));
    if (late->count > first)
        notice("%s: keys that the first record lacks are left out, such as %s; list the keys "
               "to keep with --columns",
               in->name, buffer_string(&list));
    buffer_free(&list);
    return late->count;
}

static void remark_on_json(const struct input *in, uint32_t keys_named)
{
    const char *label = in->options->chosen[COLUMN_LABEL];

    remark_on_keys(in, keys_named);
    if (label != NULL && !in->options->optional_label && !jsonl_saw_label(in->jsonl))
        notice("%s: no record has the key \"%s\"; check --label-column", in->name, label);
}

static bool copy_records(struct job *job, struct input *in, struct error *err)
{
    enum reading reading;
    uint32_t keys_named = 0;

    if (!layout_bind(&job->layout, in, err))
        return false;
    remark_on_header(in);
    while ((reading = reader_next(in, err)) != READ_END) {
        if (reading == READ_FAILED || !answer(job, in, reading, err))
            return false;
        /* At once, since a live feed has no end to wait for. */
        if (in->jsonl != NULL && keys_named == 0)
            keys_named = remark_on_keys(in, 0);
    }
    if (in->jsonl != NULL)
        remark_on_json(in, keys_named);
    return true;
}

static bool can_be_read_twice(const char *path)
{
    struct stat status;

    return strcmp(path, "-") != 0 && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

/* The header has to hold the columns of every file, so theirs are read first. */
static bool put_header(struct job *job, const struct input *first, char *const *others,
                       size_t nothers, struct error *err)
{
    layout_add(&job->layout, first);
    for (size_t i = 0; i < nothers; i++) {
        if (!can_be_read_twice(others[i]))
            continue;
        struct input *in = reader_open(others[i], job->options, NULL, err);

        if (in == NULL)
            return false;
        layout_add(&job->layout, in);
        reader_close(in);
    }
    layout_settle(&job->layout, first);
    for (uint32_t i = 0; i < job->layout.columns.count; i++) {
        buffer_put(&job->out->pending, names_get(&job->layout.columns, i));
        buffer_putc(&job->out->pending, '\t');
    }
    job->out->pending.len--;
    return output_end_row(job->out, err);
}

bool normalize(char *const *paths, size_t npaths, const struct input_options *options,
               struct output *out, struct error *err)
{
    struct job job = {.options = options, .out = out};
    bool ok = labels_open(&job.labels, options, out, err)
        && (options->rejects_path == NULL
            || rejects_open(&job.rejects, options->rejects_path, err));

    for (size_t i = 0; ok && i < npaths; i++) {
        struct input *in = reader_open(paths[i], options, out, err);

        ok = in != NULL && (i > 0 || put_header(&job, in, paths + 1, npaths - 1, err))
            && copy_records(&job, in, err);
        reader_close(in);
    }
    ok = ok && labels_finish(&job.labels, err);
    if (job.rejects.count > 0)
        notice("%zu of %zu records set aside in %s", job.rejects.count, job.nrecords,
               options->rejects_path);
    labels_close(&job.labels);
    rejects_close(&job.rejects);
    layout_free(&job.layout);
    buffer_free(&job.unescaped);
    buffer_free(&job.cleaned);
    return ok;
}
