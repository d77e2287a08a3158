/* The source for delimited text: TSV, CSV, a workbook's sheet, and bare texts. */
#include "common/base/memory.h"
#include "common/base/quote.h"
#include "common/base/utf8.h"
#include "common/formats/records/shape.h"

struct table {
    struct table_shape shape;
    struct cells row;
    bool guarded;
    struct buffer unguarded;
};

static void split(struct input *in, struct line line, enum quoting quoting)
{
    struct table *table = in->state;
    struct dialect dialect = {table->shape.delimiter, quoting, .padded = table->shape.padded};

    cells_split(&table->row, &in->lines, line, dialect,
                in->header.count > 0 ? in->header.count : STREAM_MAX_COLUMNS);
}

static void name_columns(struct header *header, struct span list)
{
    for (struct span rest = list; rest.len > 0;)
        header_add(header, span_trim(span_cut(&rest, ',')));
    if (span_ends(list, ","))
        header_add(header, SPAN(""));
}

/* We would have escaped a carriage return, and our lines never end in one alone. */
static bool could_be_our_stream(const struct input *in, struct line line)
{
    const struct table *table = in->state;
    struct span text = line_text(&in->lines, line);

    return table->shape.tsv && in->lines.newline == '\n'
        && memchr(text.data, '\r', text.len) == NULL;
}

/* In our own stream, quotes and spaces are part of a name. */
static bool read_our_header(struct input *in, struct line line)
{
    const struct table *table = in->state;

    split(in, line, QUOTES_ARE_TEXT);
    for (size_t i = 0; i < table->row.count; i++)
        header_add(&in->header, table->row.items[i]);
    in->escaped = could_be_our_stream(in, line) && header_is_ours(&in->header);
    if (!in->escaped)
        header_free(&in->header);
    return in->escaped;
}

static bool read_names(struct input *in)
{
    const struct table *table = in->state;
    struct line line;

    if (!lines_peek(&in->lines, 0, &line) || line.too_long)
        return reader_fail(in, in->header_line, "a header of over %d MiB; drop some columns",
                           RECORD_MAX >> 20);
    if (!read_our_header(in, line)) {
        split(in, line, QUOTES_PROTECT);
        for (size_t i = 0; i < table->row.count; i++)
            header_add(&in->header,
                       table->shape.has_header ? span_trim(table->row.items[i]) : SPAN(""));
    }
    if (table->shape.has_header)
        lines_take(&in->lines, table->row.record.next);
    return true;
}

static bool table_start(struct input *in)
{
    struct table *table = in->state = allocate(1, sizeof *table);

    if (!shape_find(&table->shape, in))
        return false;
    in->header_line = in->lines.number;
    if (in->bare) {
        /* Of a file of labels, each line is then all there is. */
        if (in->options.key != COLUMN_TEXT)
            in->options = (struct input_options){.format = INPUT_LINES};
        header_add(&in->header, SPAN("text"));
        return true;
    }
    if (in->options.columns != NULL) {
        name_columns(&in->header, span_of(in->options.columns));
        in->escaped = table->shape.tsv && in->lines.newline == '\n' && header_is_ours(&in->header);
    } else if (!read_names(in)) {
        return false;
    }
    in->ours = header_is_ours(&in->header);
    /* Our exports may leave `text` out, as the report's corrections do. */
    table->guarded = in->ours ? !in->escaped
                              : !table->shape.tsv && header_find(&in->header, "raw") != NO_COLUMN
            && header_find(&in->header, "text") == NO_COLUMN;
    return true;
}

/* As when files were joined with cat. */
static bool repeats_header(const struct input *in, const struct cells *row)
{
    if (in->header.count < 2 || row->count != in->header.count)
        return false;
    for (size_t i = in->header.count; i-- > 0;) {
        struct span cell = i == 0 ? without_byte_order_mark(row->items[i]) : row->items[i];

        if (!span_equal(span_trim(cell), in->header.names[i]))
            return false;
    }
    return true;
}

/* Spreadsheets and people add or drop delimiters at the end of a line, so empty cells past the
 * header do not count, nor do missing ones under nameless last columns. */
static bool fits(const struct input *in)
{
    const struct table *table = in->state;
    const struct cells *row = &table->row;

    for (size_t i = in->header.count; i < row->count; i++)
        if (span_trim(row->items[i]).len > 0)
            return false;
    for (size_t i = row->count; i < in->header.count && !in->lines.bytes->is_workbook; i++)
        if (in->header.names[i].len > 0 || !table->shape.has_header
            || i == in->roles.column[COLUMN_TEXT])
            return false;
    return row->count <= STREAM_MAX_COLUMNS;
}

static bool next_line_fits(struct input *in, struct line line)
{
    if (!lines_peek_filled(&in->lines, line.next, &line))
        return true;
    split(in, line, QUOTES_ENCLOSE);
    return fits(in);
}

/* Most TSV is not quoted at all, so a quote protects tabs and line ends only where the lines
 * would not otherwise fit the header. */
static void split_tsv(struct input *in, struct line line)
{
    const struct cells *row = &((struct table *)in->state)->row;

    split(in, line, in->escaped ? QUOTES_ARE_TEXT : QUOTES_ENCLOSE);
    if (!row->unclosed || in->header.count == 1)
        return;
    if (!fits(in) || row->count > in->header.count || !next_line_fits(in, line)) {
        split(in, line, QUOTES_PROTECT);
        if (fits(in))
            return;
    }
    split(in, line, QUOTES_ENCLOSE);
}

/* "" alone is how a table of one column writes an empty text. */
static bool is_blank(const struct input *in, const struct cells *row)
{
    return span_trim(row->items[0]).len == 0 && cells_filled(row) == 0
        && !(in->header.count == 1 && row->pieces[0].quoted)
        && !(in->escaped && row->count == in->header.count);
}

static const char *cure_for_misfit(const struct input *in)
{
    const struct table *table = in->state;

    if (in->escaped)
        return "write a tab in text as \\t, and a line break as \\n";
    if (in->lines.bytes->is_workbook)
        return "give that cell's column a name";
    if (memmem(in->record.data, in->record.len, "\\\"", 2) != NULL)
        return "the quotes inside a cell are escaped with backslashes, so write each \\\" as \"\"";
    if (table->row.unclosed && !table->shape.tsv)
        return "put the whole text in double quotes, and double those inside it";
    if (table->row.count < in->header.count)
        return "fill in the row, or put a text that has a line break in double quotes";
    return table->shape.tsv ? "put a text that has a tab in double quotes"
                            : "put a text that has the delimiter in double quotes";
}

static enum record_status check_row(struct input *in)
{
    const struct table *table = in->state;
    size_t count = table->row.count;

    if (table->row.unclosed && !table->shape.tsv && table->shape.delimiter != NO_DELIMITER)
        return reader_refuse(in, "a quote opens a cell and none closes it; %s",
                             cure_for_misfit(in));
    if (fits(in))
        return READ_RECORD;
    return reader_refuse(
        in, "%s%zu field%s, but %s %zu; %s", count > STREAM_MAX_COLUMNS ? "at least " : "", count,
        count == 1 ? "" : "s", table->shape.has_header ? "the header has" : "the table has",
        in->header.count, cure_for_misfit(in));
}

/* Verdicts corrected in a spreadsheet come back with the guards that tsvexport put on them. */
static void unguard_cells(struct input *in, struct buffer *out)
{
    out->len = 0;
    buffer_reserve(out, in->record.len + SOURCE_SLACK);
    for (size_t i = 0; i < in->header.count; i++) {
        size_t start = out->len;

        csv_unguard(out, in->cells[i]);
        in->cells[i] = span_after(buffer_span(out), start);
    }
}

/* READ_END for a blank row or a repeated header. */
static enum record_status read_row(struct input *in, struct line line)
{
    struct table *table = in->state;
    const struct cells *row = &table->row;

    if (table->shape.tsv)
        split_tsv(in, line);
    else
        split(in, line, QUOTES_PROTECT);
    if (row->record.next == line.next) {
        reader_take(in, line);
    } else {
        in->line_number = in->lines.number;
        in->record = line_text(&in->lines, row->record);
        lines_take(&in->lines, row->record.next);
    }
    for (size_t i = 0; i < in->header.count; i++)
        in->cells[i] = i < row->count ? row->items[i] : no_cell();
    if (is_blank(in, row)) {
        /* These options say that a program is waiting for an answer to each line. */
        bool awaited = in->options.rejects_path != NULL && in->options.format != INPUT_AUTO;

        return awaited ? reader_refuse(in, "a blank row") : READ_END;
    }
    if (repeats_header(in, row))
        return READ_END;
    if (table->guarded)
        unguard_cells(in, &table->unguarded);
    return check_row(in);
}

static enum record_status read_bare_text(struct input *in, struct line line)
{
    reader_take(in, line);
    in->cells[0] = in->record;
    return READ_RECORD;
}

static enum record_status table_next(struct input *in)
{
    struct table_shape *shape = &((struct table *)in->state)->shape;
    enum record_status reading = READ_END;
    struct line line;

    while (reading == READ_END) {
        bool more = lines_peek(&in->lines, 0, &line);

        if ((shape->watched && !shape_watch(shape, in, more ? &line : NULL)) || !more)
            break;
        if (line.too_long)
            return reader_refuse_long(in, line);
        reading = in->bare ? read_bare_text(in, line) : read_row(in, line);
    }
    return reading;
}

static void table_close(void *state)
{
    struct table *table = state;

    cells_free(&table->row);
    buffer_free(&table->unguarded);
    free(table);
}

const struct record_source TABLE_SOURCE = {NULL, table_start, table_next, table_close};
