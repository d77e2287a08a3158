#include "common/formats/records/shape.h"

enum { MAX_TITLE_LINES = 10, WATCHED_LINES = 20 };

static const char DELIMITERS[] = "\t,;|";

/* One line, cut at one delimiter. */
struct cut {
    struct line line;
    char delimiter;
    size_t count, filled, numbers;
    bool names_key, names_other;
    bool tight;      /* some delimiter has no space after it, as it would in prose */
    bool wordy;      /* some cell has a space inside */
    bool numbered;   /* it opens with what could be an id, or closes with what could be a label */
    bool ends_empty; /* as a title does that a spreadsheet has padded */
};

struct survey {
    struct input *in;
    const char *delimiters; /* those that the options and the file allow */
    bool told;              /* the options make no sense for bare texts */
    bool known;             /* that, or the file's name or kind, says that it is a table */
};

/* Not the comma inside a figure, "1,000 gracias", nor the semicolon of ";)". */
static bool is_tight(struct span before, struct span after)
{
    if (before.len == 0 || after.len == 0)
        return before.len == 0;
    return strchr(" )", after.data[0]) == NULL
        && !(is_ascii_digit(span_end(before)[-1]) && is_ascii_digit(after.data[0]));
}

static struct cut cut_at(struct input *in, struct line line, char delimiter, bool one_line)
{
    const struct input_options *options = &in->options;
    struct cells cells = {0};
    double number;

    cells_split(&cells, &in->lines, line,
                (struct dialect){delimiter, QUOTES_PROTECT, .one_line = one_line},
                STREAM_MAX_COLUMNS);

    struct cut cut = {cells.record, delimiter, cells.count, .filled = cells_filled(&cells)};

    for (size_t i = 0; i < cells.count; i++) {
        struct span cell = span_trim(cells.items[i]);
        bool is_number = parse_number(cell, &number);

        cut.names_key |= name_suits(cell, options->key, options) != APT_NOT;
        for (enum column_role role = 0; role < NCOLUMN_ROLES; role++)
            cut.names_other |= role != options->key && name_suits(cell, role, options) != APT_NOT;
        cut.tight |= i > 0
            && (delimiter == '\t' || cells.pieces[i].quoted
                || is_tight(cells.items[i - 1], cells.items[i]));
        cut.wordy |= memchr(cell.data, ' ', cell.len) != NULL;
        cut.numbers += is_number;
        cut.numbered |= is_number && (i == 0 || (i + 1 == cells.count && cell.len == 1));
        cut.ends_empty = i > 0 && cell.len == 0;
    }
    cells_free(&cells);
    return cut;
}

static struct cut cut_below(struct input *in, struct cut above)
{
    struct line line;

    return lines_peek_filled(&in->lines, above.line.next, &line)
        ? cut_at(in, line, above.delimiter, !above.tight)
        : (struct cut){0};
}

/* "Buen tuit, mensaje, y adiós" has a known name too, but it is spaced as prose is. */
static bool is_header(struct cut cut, bool known)
{
    return cut.count > 1 && cut.names_key && (known || cut.tight || cut.names_other);
}

/* The cut that makes the line a header; else the one that plainly gives the cells wanted; else a
 * tab; else the one that gives most cells. */
static struct cut best_cut(const struct survey *s, struct line line, size_t wanted)
{
    struct cut best = {0};
    int best_merit = -1;

    for (const char *delimiter = s->delimiters; *delimiter != '\0'; delimiter++) {
        struct cut cut = cut_at(s->in, line, *delimiter, !s->known || *delimiter == '\t');
        bool fits = wanted > 0 ? cut.count == wanted : is_header(cut, s->known);
        int merit =
            4 * (fits && (cut.tight || wanted == 0)) + 2 * (*delimiter == '\t' && cut.tight) + fits;

        if (merit > best_merit || (merit == best_merit && !fits && cut.count > best.count)) {
            best = cut;
            best_merit = merit;
        }
    }
    return best;
}

static bool take_shape(struct table_shape *shape, const struct survey *s, struct cut cut,
                       bool has_header)
{
    struct input *in = s->in;
    int format = in->options.format;

    shape->tsv = cut.count > 1
        ? cut.delimiter == '\t'
        : format == INPUT_TSV || (format != INPUT_CSV && reader_has_extension(in, ".tsv"));
    shape->delimiter = cut.count > 1 || in->lines.bytes->is_workbook ? cut.delimiter : NO_DELIMITER;
    shape->padded = has_header && !cut.tight && cut.filled > 1;
    shape->has_header = has_header;
    shape->watched = (cut.count == 1 || (has_header && cut.filled == 1)) && !s->told;
    lines_take(&in->lines, cut.line.start);
    return true;
}

static bool refuse_cut(struct input *in, struct cut cut)
{
    struct cells cells = {0};
    struct buffer list = {0};

    cells_split(&cells, &in->lines, cut.line,
                (struct dialect){cut.delimiter, QUOTES_PROTECT, .one_line = true},
                STREAM_MAX_COLUMNS);
    header_list(&(struct header){cells.items, .count = cells.count}, &list);
    (void)reader_fail(in, lines_number_at(&in->lines, cut.line.start),
                      "this could be a table, but no column among %s clearly names its text; use "
                      "--text-column if this is its header, --columns if it has none%s",
                      buffer_string(&list),
                      in->lines.bytes->is_workbook ? ", or --sheet for another sheet"
                                                   : ", or --format lines if each line is a text");
    cells_free(&cells);
    buffer_free(&list);
    return false;
}

static bool refuse_late_header(struct input *in, size_t line_number)
{
    return reader_fail(
        in, line_number,
        "this looks like a header, but the lines above it could be posts; use "
        "--skip-lines %zu if they are a title, or --format lines if each line is a text",
        line_number - 1);
}

/* Lines above a header are a title only if they cannot be posts or rows: each is one cell that a
 * spreadsheet has padded, or they are narrower than the header and a blank line sets them off. */
static bool accept_title(const struct survey *s, struct line first, struct cut header)
{
    struct input *in = s->in;
    size_t header_line = lines_number_at(&in->lines, header.line.start), count = 0;
    bool padded = true, narrow = true, set_off = false;

    for (struct line line = first; line.start < header.line.start;
         lines_peek(&in->lines, line.next, &line)) {
        struct cut cut = cut_at(in, line, header.delimiter, true);

        count += cut.filled > 0;
        set_off = cut.filled == 0;
        padded &= cut.filled == 0 || (cut.filled == 1 && cut.count > 1);
        narrow &= cut.filled <= 1 || cut.filled < header.filled || !cut.tight;
    }
    if (count == 0)
        return true;
    if (!padded && !(narrow && set_off))
        return refuse_late_header(in, header_line);
    bytes_remark(in->lines.bytes, header_line,
                 "this is the header, so the %zu line%s above it, from \"%.*s\", %s skipped", count,
                 count == 1 ? "" : "s", SPAN_QUOTED(line_text(&in->lines, first)),
                 count == 1 ? "is" : "are");
    return true;
}

/* Whether to wait for the line after this one in the hope of a header. */
static bool may_be_title(const struct survey *s, struct cut cut)
{
    struct line next;

    if (cut.ends_empty || !s->known || chosen_number(s->in->options.chosen[COLUMN_TEXT]) > 0)
        return cut.ends_empty;
    return !cut.names_key
        || (lines_peek(&s->in->lines, cut.line.next, &next)
            && span_trim(line_text(&s->in->lines, next)).len == 0);
}

/* The first header of two names or more; else the first lone name of the text, "Tuits,,", which
 * may yet prove to be a title; else a cut of no cells. */
static struct cut find_header(const struct survey *s, struct line line)
{
    struct cut lone = {0};

    for (size_t above = 0; above <= MAX_TITLE_LINES; above++) {
        struct cut cut = best_cut(s, line, 0);

        if (cut.filled > 1 && is_header(cut, s->known && above == 0))
            return cut;
        if (lone.count == 0 && cut.filled == 1 && cut.names_key
            && (above == 0 || s->in->lines.bytes->is_workbook))
            lone = cut;
        if (!(lone.ends_empty || may_be_title(s, cut))
            || !lines_peek_filled(&s->in->lines, cut.line.next, &line))
            break;
    }
    return lone;
}

/* A header that one known name alone speaks for is a text after all if no row follows. */
static bool is_borne_out(const struct survey *s, struct cut header)
{
    struct input *in = s->in;
    struct line next;

    if (s->known || header.names_other || (header.count > 1 && header.delimiter == '\t')
        || loosely_listed(line_text(&in->lines, header.line), "text,texto,tweet,tuit"))
        return true;
    if (!lines_peek_filled(&in->lines, header.line.next, &next))
        return false;
    if (header.count == 1)
        bytes_remark(in->lines.bytes, lines_number_at(&in->lines, header.line.start),
                     "\"%.*s\" is taken as a header; if it is a text, use --format lines",
                     SPAN_QUOTED(line_text(&in->lines, header.line)));
    return true;
}

/* As pandas names columns that have no names. */
static bool counts_from_zero(const struct survey *s, struct cut cut)
{
    struct span line = line_text(&s->in->lines, cut.line);
    char start[] = {'0', cut.delimiter, '1', '\0'};

    return cut.numbers == cut.filled
        && span_starts(span_after(line, line.data[0] == cut.delimiter), start);
}

/* The text is chosen by number and no name is known, so the first line may be a row. */
static bool shape_numbered(struct table_shape *shape, const struct survey *s, struct cut cut)
{
    bool named = cut.names_other || counts_from_zero(s, cut)
        || chosen_number(s->in->options.chosen[COLUMN_TEXT]) > cut.count;

    if (!named && cut.numbers == 0 && cut.wordy && cut_below(s->in, cut).numbers == 0)
        return reader_fail(s->in, lines_number_at(&s->in->lines, cut.line.start),
                           "this line could be a header or a row; for a header, give --text-column "
                           "the column's name, and for a row, name the columns with --columns");
    return take_shape(shape, s, cut, named || cut.numbers == 0);
}

static bool shape_headless(struct table_shape *shape, const struct survey *s, struct cut cut)
{
    struct input *in = s->in;

    if (chosen_number(in->options.chosen[COLUMN_TEXT]) > 0)
        return shape_numbered(shape, s, cut);

    /* A line that no post would be like is judged with the next, before it is answered. */
    const bool is_table = s->known
        || (cut.count > 1 && (cut.names_key || (cut.tight && !cut.wordy))
            && cut_below(in, cut).count == cut.count);

    if ((is_table && cut.count > 1 && cut.names_other)
        || (s->told && in->options.key == COLUMN_TEXT))
        return take_shape(shape, s, cut, true);
    in->bare = true;
    shape->watched = in->options.key == COLUMN_TEXT;
    return !shape->watched || !is_table || refuse_cut(in, cut);
}

/* Excel's first line "sep=;" names the delimiter. */
static bool obey_sep_line(struct survey *s, char *delimiter)
{
    struct lines *lines = &s->in->lines;
    struct line line;

    if (!lines_peek(lines, 0, &line))
        return true;

    struct span text = line_text(lines, line);
    size_t quoted = span_starts(text, "\"");

    if (text.len != strlen("sep=;") + 2 * quoted || strncasecmp(text.data + quoted, "sep=", 4) != 0)
        return true;
    *delimiter = text.data[quoted + 4];
    s->delimiters = delimiter;
    s->known = true;
    lines_take_first(lines, line);
    return (*delimiter != 0 && (unsigned char)*delimiter < 0x80 && *delimiter != '"')
        || reader_fail(s->in, 1, "this delimiter cannot be used; save the file with commas");
}

static struct survey survey_of(struct input *in)
{
    const struct input_options *options = &in->options;
    struct survey s = {in, DELIMITERS + (options->format == INPUT_CSV),
                       .told = options->format != INPUT_AUTO || options->columns != NULL
                           || options->chosen[COLUMN_TEXT] != NULL
                           || options->chosen[COLUMN_ID] != NULL
                           || (options->chosen[COLUMN_LABEL] != NULL && !options->optional_label)};

    if (options->format == INPUT_TSV || in->lines.bytes->is_workbook)
        s.delimiters = in->lines.bytes->is_workbook ? "," : "\t";
    s.known = s.told || in->lines.bytes->is_workbook || reader_has_extension(in, ".csv")
        || reader_has_extension(in, ".tsv");
    return s;
}

static bool shape_named_columns(struct table_shape *shape, const struct survey *s)
{
    struct cut cut = {.delimiter = s->delimiters[0]};
    struct line first;
    size_t count = 1;

    for (const char *at = s->in->options.columns; *at != '\0'; at++)
        count += *at == ',';
    if (s->delimiters[1] != '\0' && lines_peek_filled(&s->in->lines, 0, &first))
        cut = best_cut(s, first, count);
    cut.count = count;
    return take_shape(shape, s, cut, false);
}

bool shape_find(struct table_shape *shape, struct input *in)
{
    struct survey s = survey_of(in);
    char named_delimiter[2] = {0};
    struct line first;

    in->bare = in->options.format == INPUT_LINES && !in->lines.bytes->is_workbook;
    if (in->bare || !obey_sep_line(&s, named_delimiter))
        return in->bare;
    if (in->options.columns != NULL)
        return shape_named_columns(shape, &s);
    if (!lines_peek_filled(&in->lines, 0, &first))
        return (in->bare = !s.known && !lines_end_at(&in->lines, 0))
            || reader_fail(in, 1,
                           "the input is empty; check the file or the command that writes it");

    struct cut header = find_header(&s, first);

    if (header.count > 0 && is_borne_out(&s, header))
        return accept_title(&s, first, header) && take_shape(shape, &s, header, true);
    return shape_headless(shape, &s, best_cut(&s, first, 0));
}

static bool judge_watched(const struct table_shape *shape, struct input *in)
{
    for (size_t i = 0; i < COUNT_OF(shape->ncut); i++) {
        size_t count = shape->ncut[i];

        /* Two posts in three may well share a careless comma. */
        if (2 * count > shape->nwatched
            && (count > 2 || (count == shape->nwatched && (count == 2 || shape->last_was_row))))
            return reader_fail(
                in, 1,
                DELIMITERS[i] == '\0'
                    ? "most lines are JSON or a chat's, but not the first; name the "
                      "form with --format"
                    : "most lines are cut like a table's rows, but no header names "
                      "its columns; name them with --columns, or use --format lines if "
                      "each line is a text");
    }
    return true;
}

bool shape_watch(struct table_shape *shape, struct input *in, const struct line *line)
{
    if (line != NULL && span_trim(line_text(&in->lines, *line)).len > 0) {
        shape->last_was_row = false;
        for (size_t i = 0; DELIMITERS[i] != '\0'; i++) {
            struct cut cut = cut_at(in, *line, DELIMITERS[i], true);

            if (is_header(cut, false) && cut.filled > 1 && (shape->nwatched > 0 || !in->bare))
                return refuse_late_header(in, in->lines.number);
            shape->ncut[i] +=
                cut.tight && cut.filled > 1 && (in->bare || shape->delimiter == NO_DELIMITER);
            shape->last_was_row |= cut.tight && (cut.numbered || i == 0);
        }
        shape->ncut[strlen(DELIMITERS)] +=
            format_signed_by(line_text(&in->lines, *line)) != INPUT_AUTO;
        shape->nwatched++;
    }
    shape->watched = line != NULL && shape->nwatched < WATCHED_LINES;
    return shape->watched || judge_watched(shape, in);
}

/* Excel for the Mac long ended lines with a bare CR, and kept LF for breaks inside cells. */
void shape_find_line_end(struct input *in)
{
    struct survey s = survey_of(in);
    struct line line;

    if (in->lines.bytes->is_workbook || !lines_peek(&in->lines, 0, &line))
        return;

    struct span rest = line_text(&in->lines, line);
    size_t head = span_cut(&rest, '\r').len;
    bool ends_in_lf = span_ends(lines_between(&in->lines, 0, line.next), "\n");
    bool several = memchr(rest.data, '\r', rest.len) != NULL || line.next > line.end;

    s.known = false;
    if (head < line.end
        && ((!ends_in_lf && several)
            || best_cut(&s, (struct line){0, head, head + 1, false}, 0).names_key))
        in->lines.newline = '\r';
}
