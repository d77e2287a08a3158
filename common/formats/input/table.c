#include "common/formats/input/table.h"

#include "common/base/quote.h"
#include "common/formats/input/ours.h"

static void split(struct input *in, struct line line, enum quoting quoting, enum patience patience)
{
    struct dialect dialect = {in->shape.delimiter, quoting, in->shape.padded, patience};

    cells_split(&in->table, &in->lines, line, dialect,
                in->header.count > 0 ? in->header.count : STREAM_MAX_COLUMNS);
}

static void skip_titles(struct input *in)
{
    struct line line = {0};

    while (line.next < in->shape.start && lines_peek(&in->lines, line.next, WAIT_NOT, &line)) {
        split(in, line, QUOTES_ENCLOSE, WAIT_NOT);
        in->titles += cells_filled(&in->table) > 0;
    }
    lines_take(&in->lines, in->shape.start);
}

static void name_columns(struct header *header, struct span list)
{
    for (struct span rest = list; rest.len > 0;)
        header_add(header, span_trim(span_cut(&rest, ',')));
    if (span_ends(list, ","))
        header_add(header, SPAN(""));
}

/* In our own stream, quotes and spaces are part of a name. */
static bool read_our_header(struct input *in, struct line line)
{
    split(in, line, QUOTES_ARE_TEXT, WAIT_NOT);
    for (size_t i = 0; i < in->table.count; i++)
        header_add(&in->header, in->table.items[i]);
    if (in->shape.format == INPUT_TSV && header_likeness(&in->header) != NOT_OURS)
        return true;
    header_free(&in->header);
    return false;
}

static bool read_names(struct input *in, struct error *err)
{
    struct line line;

    if (!lines_peek(&in->lines, 0, WAIT_NOT, &line) || line.too_long)
        return error_at(err, in->name, in->header_line,
                        "a header of over %d MiB; drop some columns", RECORD_MAX >> 20);
    if (!read_our_header(in, line)) {
        split(in, line, QUOTES_PROTECT, WAIT_NOT);
        for (size_t i = 0; i < in->table.count; i++)
            header_add(&in->header,
                       in->shape.has_header ? span_trim(in->table.items[i]) : SPAN(""));
    }
    if (in->shape.has_header)
        lines_take(&in->lines, in->table.record.next);
    return true;
}

/* As when files were joined with cat. */
static bool repeats_header(const struct input *in)
{
    if (in->header.count < 2 || in->table.count != in->header.count)
        return false;
    for (size_t i = in->header.count; i-- > 0;) {
        struct span cell = in->table.items[i];

        if (i == 0 && span_starts(cell, "\xEF\xBB\xBF"))
            cell = span_after(cell, 3);
        if (!span_equal(span_trim(cell), in->header.names[i]))
            return false;
    }
    return true;
}

static bool first_row_is_ours(struct input *in)
{
    const bool tsv = in->shape.format == INPUT_TSV;
    const struct cells *row = &in->table;
    struct line line = {0};

    do {
        if (!lines_peek_filled(&in->lines, line.next, WAIT_FOREVER, &line))
            return true;
        split(in, line, tsv ? QUOTES_ARE_TEXT : QUOTES_PROTECT, WAIT_A_WHILE);
    } while (repeats_header(in));
    if (row->count != in->header.count)
        return false;

    struct span text = row->items[header_find(&in->header, "text")];
    struct span raw = row->items[header_find(&in->header, "raw")];

    return tsv ? is_cleaned_from(text, raw, true)
               : is_cleaned_from(csv_unguarded(text), csv_unguarded(raw), false);
}

bool table_start(struct input *in, struct error *err)
{
    skip_titles(in);
    in->header_line = in->lines.number;
    if (in->options->columns != NULL)
        name_columns(&in->header, span_of(in->options->columns));
    else if (!read_names(in, err))
        return false;

    /* Our lines never end in a carriage return alone, so a newline in such a file is text. */
    enum likeness likeness = in->lines.newline == '\n' ? header_likeness(&in->header) : NOT_OURS;

    in->ours = likeness == SURELY_OURS || (likeness == MAYBE_OURS && first_row_is_ours(in));
    return true;
}

/* Spreadsheets and people add or drop delimiters at the end of a line, so empty cells past the
 * header do not count, nor do missing ones under nameless last columns. */
static bool fits(const struct input *in)
{
    const struct cells *row = &in->table;

    for (size_t i = in->header.count; i < row->count; i++)
        if (span_trim(row->items[i]).len > 0)
            return false;
    for (size_t i = row->count; i < in->header.count; i++)
        if (in->header.names[i].len > 0 || !in->shape.has_header
            || i == in->roles.column[COLUMN_TEXT])
            return false;
    return row->count <= STREAM_MAX_COLUMNS;
}

/* With rejects, someone may be waiting for an answer to a line whose quote will never close. */
static enum patience patience_for_quote(const struct input *in)
{
    return in->options->rejects_path != NULL ? WAIT_A_WHILE : WAIT_FOREVER;
}

static bool next_line_fits(struct input *in, struct line line)
{
    if (!lines_peek_filled(&in->lines, line.next, WAIT_BRIEFLY, &line))
        return true;
    split(in, line, QUOTES_ENCLOSE, WAIT_NOT);
    return fits(in);
}

/* Most TSV is not quoted at all, so a quote protects tabs and line ends only where the lines
 * would not otherwise fit the header. */
static void split_tsv(struct input *in, struct line line)
{
    split(in, line, in->escaped ? QUOTES_ARE_TEXT : QUOTES_ENCLOSE, WAIT_NOT);
    if (!in->table.unclosed)
        return;
    if (!fits(in) || in->table.count > in->header.count || !next_line_fits(in, line)) {
        split(in, line, QUOTES_PROTECT, patience_for_quote(in));
        if (fits(in))
            return;
    }
    split(in, line, QUOTES_ENCLOSE, WAIT_NOT);
}

/* "" alone is how a table of one column writes an empty text. */
static bool is_blank(const struct input *in)
{
    const struct cells *row = &in->table;

    return span_trim(row->items[0]).len == 0 && cells_filled(row) == 0
        && !(in->header.count == 1 && row->pieces[0].quoted)
        && !(in->escaped && row->count == in->header.count);
}

static enum reading refuse_misfit(struct input *in)
{
    size_t count = in->table.count;
    const char *cure = count < in->header.count
        ? "fill in the row, or put a text that has a line break in double quotes"
        : in->shape.format == INPUT_TSV ? "put a text that has a tab in double quotes"
                                        : "put a text that has the delimiter in double quotes";

    if (in->escaped)
        cure = "write a tab in text as \\t, and a line break as \\n";
    return reader_refuse(
        in, "%s%zu field%s, but %s %zu; %s", count > STREAM_MAX_COLUMNS ? "at least " : "", count,
        count == 1 ? "" : "s", in->shape.has_header ? "the header has" : "the table has",
        in->header.count, cure);
}

enum reading table_read(struct input *in, struct line line)
{
    const struct cells *row = &in->table;
    bool one_column = in->shape.delimiter == NO_DELIMITER;

    if (in->shape.format == INPUT_TSV)
        split_tsv(in, line);
    else
        split(in, line, QUOTES_PROTECT, one_column ? WAIT_BRIEFLY : patience_for_quote(in));
    if (row->record.next == line.next) {
        reader_take(in, line);
    } else {
        in->record = line_text(&in->lines, row->record);
        lines_take(&in->lines, row->record.next);
    }
    if (is_blank(in) || repeats_header(in))
        return READ_END;
    for (size_t i = 0; i < in->header.count; i++)
        in->cells[i] = i < row->count ? row->items[i] : no_cell();
    /* Verdicts corrected in a spreadsheet come back with the guards that tsvexport put on them. */
    for (size_t i = 0; in->ours && !in->escaped && i < in->header.count; i++)
        in->cells[i] = csv_unguarded(in->cells[i]);
    if (row->unclosed && in->shape.format == INPUT_CSV && !one_column)
        return reader_refuse(in,
                             "a quote opens a cell and none closes it; put the whole text in "
                             "double quotes, and double those inside it");
    return fits(in) ? READ_RECORD : refuse_misfit(in);
}
