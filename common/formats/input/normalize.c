#include "common/formats/input/normalize.h"

#include <sys/stat.h>

#include "common/base/notice.h"
#include "common/base/utf8.h"
#include "common/formats/input/conditions.h"
#include "common/formats/input/gold.h"
#include "common/formats/input/labels.h"
#include "common/formats/input/layout.h"
#include "common/formats/input/rejects.h"
#include "common/formats/stream/escape.h"
#include "common/language/text/clean.h"

_Static_assert((int)CLEAN_SLACK <= (int)SOURCE_SLACK, "cells are cleaned where they lie");

/* How long a feed is silent before its held rows are explained. */
enum { PATIENCE_MILLISECONDS = 2000 };

struct job {
    struct input_options options; /* for the files of texts */
    struct output *out;
    struct column_plan layout;
    struct conditions conditions;
    struct labeller labeller;
    struct gold gold;
    struct rejects rejects;
    size_t nrecords, nkept;
    bool saw_id; /* in the current file */
    bool explained_wait;
    struct buffer number, unescaped, cleaned;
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

/* The record's own id, or else its number. But among records that have ids the number might be
 * another's, so there it has none. */
static struct span id_of(struct job *job, const struct input *in, enum record_status reading)
{
    uint32_t column = in->roles.column[COLUMN_ID];

    if (column != NO_COLUMN && !in->lacks_id) {
        job->saw_id = true;
        return in->cells[column];
    }
    job->number.len = 0;
    if (column == NO_COLUMN || (reading == READ_RECORD && !job->saw_id))
        buffer_put_integer(&job->number, job->nrecords);
    return buffer_span(&job->number);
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

/* The label in column number `which` of the labeller's. */
static bool put_label(struct job *job, const struct input *in, size_t which, struct span cell)
{
    const struct gold *gold = &job->gold;

    if (gold->in != NULL) {
        uint32_t column = job->labeller.columns[which].column;
        uint32_t number = names_find(&gold->columns, names_get(&job->layout.columns, column));

        cell = number != NAME_MISSING ? gold->labels[number] : cell;
        in = gold->in;
    }
    put_cell(&job->out->pending, in, labeller_spell(&job->labeller, which, cell));
    return is_utf8(cell);
}

/* Appends the cells, each followed by a tab. False if one is not UTF-8. */
static bool put_row(struct job *job, const struct input *in, struct span id)
{
    const struct column_plan *layout = &job->layout;
    const bool cleans = layout->source[layout->text] == NO_COLUMN;
    struct buffer *row = &job->out->pending;
    size_t nlabels = 0;
    bool ok = true;

    for (uint32_t column = 0; ok && column < layout->columns.count; column++) {
        uint32_t source = layout->source[column];
        struct span cell = source != NO_COLUMN ? in->cells[source] : SPAN("");

        if (column == layout->text && cleans) {
            ok = put_cleaned(job, in);
        } else if (nlabels < job->labeller.count
                   && column == job->labeller.columns[nlabels].column) {
            ok = put_label(job, in, nlabels++, cell);
        } else {
            cell = column == layout->id ? id : cell;
            /* Cleaning checks the text on its way, which spares a pass over the longest cell. */
            ok = (column == layout->raw && cleans) || is_utf8(cell);
            put_cell(row, in, cell);
        }
        buffer_putc(row, '\t');
    }
    return ok;
}

/* The answer to a bad record: its id, if that could be made out, and the note. */
static bool set_aside(struct job *job, struct input *in, struct error *err)
{
    const struct column_plan *layout = &job->layout;
    struct buffer *row = &job->out->pending;
    struct span id = id_of(job, in, READ_BAD);

    if (job->options.rejects_path == NULL)
        return error_at(err, in->name, in->line_number,
                        "%s (--rejects FILE sets such records aside)", in->reason.message);
    for (uint32_t column = 0; column < layout->columns.count; column++) {
        if (column == layout->id && is_utf8(id))
            put_cell(row, in, id);
        else if (column == layout->note)
            buffer_puts(row, "error");
        buffer_putc(row, '\t');
    }
    return rejects_add(&job->rejects, in, err);
}

static enum record_status refuse_bytes(struct input *in)
{
    if (in->options.encoding != NULL)
        return reader_refuse(in, "invalid bytes for %s; name the right encoding with --encoding",
                             in->options.encoding);
    return reader_refuse(in,
                         "invalid UTF-8; name the file's encoding with --encoding, such as "
                         "WINDOWS-1252");
}

/* Anyone might name columns id, raw and text, but our text has no capitals. */
static bool check_ours(const struct job *job, const struct input *in, struct error *err)
{
    struct span text = in->cells[job->layout.source[job->layout.text]];
    bool has_capitals = false;

    for (size_t i = 0; i < text.len; i++)
        has_capitals |= text.data[i] >= 'A' && text.data[i] <= 'Z';
    return !has_capitals
        || error_at(err, in->name, in->line_number,
                    "the columns id, raw and text are named as normalize names its own, but this "
                    "text is not cleaned; give the column \"raw\" another name");
}

static bool answer(struct job *job, struct input *in, enum record_status reading, struct error *err)
{
    struct buffer *row = &job->out->pending;
    const size_t start = row->len;

    notice_rows(++job->nrecords);

    struct span id = id_of(job, in, reading);

    if (job->gold.in != NULL && !gold_find(&job->gold, id, span_trim(in->record).len == 0, err))
        return false;
    if (reading == READ_RECORD && !conditions_hold(&job->conditions, in))
        return true;
    job->nkept++;
    if (reading == READ_RECORD && !put_row(job, in, id)) {
        row->len = start;
        reading = refuse_bytes(in);
    }
    if (reading == READ_BAD && !set_aside(job, in, err))
        return false;
    row->len--;
    return labeller_end_row(&job->labeller, job->out, start, reading == READ_RECORD, err);
}

/* What was decided on the user's behalf, and might not be what they meant. */
static void remark_on(const struct input *in)
{
    const struct names *remarks = &in->lines.bytes->remarks;
    const struct column_roles *roles = &in->roles;

    for (uint32_t i = 0; i < remarks->count; i++)
        notice("%s", names_get(remarks, i).data);
    for (enum column_role role = COLUMN_TEXT; role <= COLUMN_LABEL; role++) {
        const char *what = role == COLUMN_TEXT ? "text" : "label";

        if (roles->guessed[role] && roles->column[role] != NO_COLUMN)
            notice("%s: the column \"%.*s\" is taken as the %s; --%s-column chooses another",
                   in->name, SPAN_QUOTED(in->header.names[roles->column[role]]), what, what);
    }
    if (roles->label_in_doubt)
        notice("%s:%zu: several columns could be the label; choose with --label-column", in->name,
               in->header_line);
}

static void explain_wait(struct job *job, const struct input *in)
{
    const struct bytes *bytes = in->lines.bytes;

    if (job->explained_wait || bytes_unread(bytes).len > 0 || bytes->file.ended
        || source_await(&bytes->file, PATIENCE_MILLISECONDS))
        return;
    job->explained_wait = true;
    notice("%s: rows wait until it is known whether their labels are yes and no, or classes; to "
           "have them at once, name the yes with --positive",
           in->name);
}

static bool copy_records(struct job *job, struct input *in, struct error *err)
{
    if (!layout_bind(&job->layout, in, err) || !conditions_bind(&job->conditions, in, err))
        return false;
    remark_on(in);
    job->saw_id = false;

    const bool doubts =
        job->layout.source[job->layout.text] != NO_COLUMN && !header_has_later_stages(&in->header);

    for (enum record_status reading; (reading = reader_next(in, err)) != READ_END;) {
        if (reading == READ_FAILED
            || (doubts && reading == READ_RECORD && !check_ours(job, in, err))
            || !answer(job, in, reading, err))
            return false;
        if (job->labeller.holds_rows)
            explain_wait(job, in);
    }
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
        struct input *in = reader_open(others[i], &job->options, NULL, err);

        if (in == NULL)
            return false;
        layout_add(&job->layout, in);
        reader_close(in);
    }
    layout_settle(&job->layout, first, &job->gold.columns);
    labeller_start(&job->labeller, &job->layout.columns);
    for (uint32_t i = 0; i < job->layout.columns.count; i++) {
        buffer_put(&job->out->pending, names_get(&job->layout.columns, i));
        buffer_putc(&job->out->pending, '\t');
    }
    job->out->pending.len--;
    return output_end_row(job->out, err);
}

static bool start_job(struct job *job, struct error *err)
{
    struct input_options *options = &job->options;

    job->labeller = (struct labeller){options->positive, .optional = options->optional_label};
    if (options->labels_path != NULL) {
        if (!gold_open(&job->gold, options, job->out, err))
            return false;
        options->chosen[COLUMN_LABEL] = NULL;
    }
    return options->rejects_path == NULL || rejects_open(&job->rejects, options->rejects_path, err);
}

static bool finish_job(struct job *job, struct error *err)
{
    if (job->nkept == 0 && job->nrecords > 0)
        notice("none of the %zu records was kept; check the values given to --where",
               job->nrecords);
    return labeller_finish(&job->labeller, &job->layout.columns, job->out, err)
        && (job->gold.in == NULL || gold_finish(&job->gold, err));
}

bool normalize(char *const *paths, size_t npaths, const struct input_options *options,
               struct output *out, struct error *err)
{
    struct job job = {.options = *options, .out = out};
    bool ok = start_job(&job, err);

    if (ok && job.gold.in != NULL)
        remark_on(job.gold.in);
    for (size_t i = 0; ok && i < npaths; i++) {
        struct input *in = reader_open(paths[i], &job.options, out, err);

        ok = in != NULL && (i > 0 || put_header(&job, in, paths + 1, npaths - 1, err))
            && copy_records(&job, in, err);
        reader_close(in);
    }
    ok = ok && finish_job(&job, err);
    if (job.rejects.count > 0)
        notice("%zu of %zu records set aside in %s", job.rejects.count, job.nrecords,
               options->rejects_path);
    labeller_free(&job.labeller);
    gold_close(&job.gold);
    conditions_free(&job.conditions);
    rejects_close(&job.rejects);
    layout_free(&job.layout);
    buffer_free(&job.number);
    buffer_free(&job.unescaped);
    buffer_free(&job.cleaned);
    return ok;
}
