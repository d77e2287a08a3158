#include "common/formats/input/sniff.h"

#include <ctype.h>

#include "common/formats/input/roles.h"

enum { SAMPLE = 20 };

static const char DELIMITERS[] = "\t,;|";

struct sniffer {
    struct lines *in;
    const struct input_options *options;
    struct cells cells;
    const char *delimiters; /* those that the options allow */
    bool named_table;       /* the file's name ends as a table's does */
    bool told_table;        /* the options make sense for no bare texts */
};

/* What one record looks like when cut at one delimiter. */
struct look {
    struct line record;
    size_t count, filled, numbers;
    char delimiter;
    bool names[NCOLUMN_ROLES];
    bool tight;    /* some delimiter has no space after it, as prose would */
    bool numbered; /* it starts with what could be an id or ends with what could be a label */
    bool wordy;    /* some cell has a space inside */
};

static bool is_number(struct span cell)
{
    double ignored;

    return parse_number(span_trim(cell), &ignored);
}

/* Not the comma inside a figure, "1,000 gracias", nor the semicolon of "&lt;3" or ";-)". */
static bool parts_cells(struct span before, struct span after)
{
    return after.len > 0 && after.data[0] != ' ' && before.len > 0 && !span_ends(before, "&lt")
        && !span_ends(before, "&gt") && !span_starts(after, ")") && !span_starts(after, "-)")
        && !(isdigit((unsigned char)span_end(before)[-1]) && isdigit((unsigned char)after.data[0]));
}

static struct look look_at(struct sniffer *s, struct line line, char delimiter)
{
    const struct cells *cells = &s->cells;
    struct dialect dialect = {delimiter, delimiter == '\t' ? QUOTES_ENCLOSE : QUOTES_PROTECT, false,
                              WAIT_NOT};

    cells_split(&s->cells, s->in, line, dialect, STREAM_MAX_COLUMNS);

    struct look look = {cells->record, cells->count, cells_filled(cells), .delimiter = delimiter};

    for (size_t i = 0; i < cells->count; i++) {
        struct span cell = cells->items[i], word = span_trim(cell);
        bool tight = i > 0 && (parts_cells(cells->items[i - 1], cell) || cells->pieces[i].quoted);

        for (enum column_role role = 0; role < NCOLUMN_ROLES; role++)
            look.names[role] |= name_suits(cell, role, s->options);
        look.numbers += is_number(cell);
        look.wordy |= memchr(word.data, ' ', word.len) != NULL;
        look.tight |= tight || (i == 1 && cells->items[0].len == 0);
        look.numbered |= tight && i == 1 && is_number(cells->items[0]);
        look.numbered |=
            tight && i + 1 == cells->count && (span_is(cell, "0") || span_is(cell, "1"));
    }
    look.tight |= delimiter == '\t' && look.filled > 1;
    return look;
}

static bool look_after(struct sniffer *s, struct look above, struct look *below)
{
    struct line line;

    if (!lines_peek_filled(s->in, above.record.next, WAIT_NOT, &line))
        return false;
    *below = look_at(s, line, above.delimiter);
    return true;
}

static bool nothing_follows(struct sniffer *s, struct look look)
{
    struct line line;

    /* echo closes its pipe a moment after it writes; the answer must not hang on that race. */
    return !lines_peek_filled(s->in, look.record.next, WAIT_BRIEFLY, &line)
        && bytes_ended(s->in->bytes);
}

static bool names_more_than_text(struct look look)
{
    return look.names[COLUMN_LABEL] || look.names[COLUMN_ID];
}

/* Whether one of the next few records has as many cells, or none has come yet. */
static bool rows_fit(struct sniffer *s, struct look header)
{
    struct look row = header;
    size_t nrows = 0;

    if (nothing_follows(s, header))
        return false;
    for (; nrows < 3 && look_after(s, row, &row); nrows++)
        if (row.count == header.count)
            return true;
    return nrows == 0;
}

/* A text's name among other cells can also be prose: "Buen tuit, mensaje, y adiós". */
static bool is_header(struct sniffer *s, struct look look, bool first)
{
    if (look.count < 2 || !look.names[COLUMN_TEXT])
        return false;
    if (!first)
        return (look.tight || names_more_than_text(look))
            && (look.numbers == 0 || names_more_than_text(look)) && rows_fit(s, look);
    if (look.delimiter == '\t' || s->named_table || s->told_table)
        return true;
    if (names_more_than_text(look))
        return look.tight || rows_fit(s, look);
    return look.tight && rows_fit(s, look);
}

/* The first header, except that a title padded with empty cells ("Tuits,,") yields to a fuller
 * line. A header has more cells than any title above it. */
static bool find_header(struct sniffer *s, struct line line, struct look *header)
{
    size_t widest[sizeof DELIMITERS] = {0};
    bool found = false;

    for (size_t above = 0; above <= MAX_TITLE_LINES; above++) {
        for (size_t d = 0; s->delimiters[d] != '\0'; d++) {
            struct look look = look_at(s, line, s->delimiters[d]);
            bool stands_out =
                look.filled > widest[d] || widest[d] < 2 || names_more_than_text(look);

            if (stands_out && (!found || look.filled > 1) && is_header(s, look, above == 0)) {
                *header = look;
                found = true;
                if (look.filled > 1)
                    return true;
            }
            if (look.tight && look.filled > widest[d])
                widest[d] = look.filled;
        }
        if (!lines_peek_filled(s->in, line.next, WAIT_NOT, &line))
            break;
    }
    return found;
}

/* With a single record to go by. */
static bool might_be_row(struct sniffer *s, struct look look)
{
    if (look.count < 2)
        return false;
    if (look.delimiter == '\t' || look.numbered)
        return look.tight;
    if (look.tight && names_more_than_text(look))
        return true;
    return (look.names[COLUMN_TEXT] || (look.tight && !look.wordy)) && !nothing_follows(s, look);
}

/* Whether most records from `line` on are cut alike, in a way that prose is not. */
static bool is_tabular(struct sniffer *s, struct line line, char delimiter)
{
    struct look looks[SAMPLE] = {look_at(s, line, delimiter)};
    size_t count = 1, most_alike = 0, numbered = 0, like_first = 0;

    while (count < SAMPLE && look_after(s, looks[count - 1], &looks[count]))
        count++;
    if (count == 1)
        return might_be_row(s, looks[0]);
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;

        for (size_t j = 0; j < count; j++)
            alike += looks[j].count > 1 && (looks[j].tight || looks[j].numbers > 0)
                && (looks[j].count == looks[i].count || delimiter == '\t');
        most_alike = alike > most_alike ? alike : most_alike;
        numbered += looks[i].numbered;
        like_first += looks[i].count == looks[0].count;
    }
    /* Two tweets in three may well share a careless comma. */
    if (2 * most_alike > count && (most_alike >= 3 || most_alike == count || delimiter == '\t'))
        return true;
    /* Texts with many line breaks leave most lines without a tab. */
    if (delimiter == '\t' && looks[0].tight && looks[1].tight)
        return true;
    return 2 * numbered > count
        || (looks[0].count > 1 && like_first == count
            && (looks[0].names[COLUMN_TEXT] || names_more_than_text(looks[0])));
}

static bool any_tabular(struct sniffer *s, struct line line)
{
    for (const char *delimiter = s->delimiters; *delimiter != '\0'; delimiter++)
        if (is_tabular(s, line, *delimiter))
            return true;
    return false;
}

/* The delimiter that plainly gives the cells wanted; else a tab; else the commonest. */
static struct look best_cut(struct sniffer *s, struct line line, size_t wanted)
{
    struct look best = look_at(s, line, s->delimiters[0]);

    const bool tabbed = best.delimiter == '\t' && best.count > 1;

    for (const char *delimiter = s->delimiters + 1; *delimiter != '\0'; delimiter++) {
        struct look look = look_at(s, line, *delimiter);

        bool fits = look.count == wanted, best_fits = best.count == wanted;

        if (fits && look.tight ? !best_fits || !(tabbed || best.tight)
                               : !tabbed && !best_fits && (fits || look.count > best.count))
            best = look;
    }
    return best;
}

static bool has_extension(const struct lines *in, const char *extension)
{
    struct span name = span_of(in->bytes->name);
    size_t len = strlen(extension);

    name.len -= span_ends(name, ".gz") ? 3 : 0;
    return name.len > len && strncasecmp(span_end(name) - len, extension, len) == 0;
}

/* An object whose first key is complete, or the opening of JSON spread over several lines. */
static bool looks_like_json(struct span line)
{
    line = span_trim(line);
    if (span_is(line, "{") || span_is(line, "["))
        return true;
    line = span_trim(span_after(line, span_starts(line, "[")));
    if (!span_starts(line, "{"))
        return false;
    line = span_trim(span_after(line, 1));
    if (span_cut(&line, '"').len > 0)
        return false;
    span_cut(&line, '"');
    return span_starts(span_trim(line), ":");
}

static bool is_json(struct lines *in, struct line line)
{
    size_t count = 0, objects = 0;

    if (has_extension(in, ".json") || has_extension(in, ".jsonl") || has_extension(in, ".ndjson")
        || looks_like_json(line_text(in, line)))
        return true;
    /* With a tab, it is no damaged record but a header, whatever the cells under it hold. */
    if (memchr(line_text(in, line).data, '\t', line_text(in, line).len) != NULL)
        return false;
    do {
        objects += looks_like_json(line_text(in, line));
    } while (++count < SAMPLE && lines_peek_filled(in, line.next, WAIT_NOT, &line));
    return 2 * objects >= count;
}

static void shape_table(struct input_shape *shape, struct sniffer *s, struct look look,
                        bool has_header)
{
    bool tsv = s->options->format == INPUT_TSV || (look.count > 1 && look.delimiter == '\t')
        || (look.count == 1 && s->options->format != INPUT_CSV && has_extension(s->in, ".tsv"));

    *shape = (struct input_shape){
        .format = tsv ? INPUT_TSV : INPUT_CSV,
        .delimiter = look.count > 1 ? look.delimiter : NO_DELIMITER,
        .padded = has_header && !tsv && !look.tight && look.filled > 1,
        .has_header = has_header,
        .start = look.record.start,
    };
}

static void shape_named_columns(struct input_shape *shape, struct sniffer *s, struct line first)
{
    size_t count = 1;

    for (const char *at = s->options->columns; *at != '\0'; at++)
        count += *at == ',';

    struct look look = best_cut(s, first, count);

    look.count = count;
    shape_table(shape, s, look, false);
}

/* As pandas names columns that have no names: 0, 1, 2... */
static bool counts_from_zero(const struct cells *cells)
{
    size_t first = cells->items[0].len == 0;
    double value;

    for (size_t i = first; i < cells->count; i++)
        if (!parse_number(cells->items[i], &value) || value != (double)(i - first))
            return false;
    return true;
}

/* The text is chosen by number and no name is known, so the first line may be data. */
static bool shape_numbered(struct input_shape *shape, struct sniffer *s, struct look look,
                           struct error *err)
{
    size_t number = chosen_number(s->options->chosen[COLUMN_TEXT]);

    look = look_at(s, look.record, look.delimiter);
    if (names_more_than_text(look) || counts_from_zero(&s->cells) || number > look.count) {
        shape_table(shape, s, look, true);
        return true;
    }
    struct span text = span_trim(s->cells.items[number - 1]);
    bool wordy = memchr(text.data, ' ', text.len) != NULL;
    struct look below;

    shape_table(shape, s, look, look.numbers == 0);
    return look.numbers > 0 || (look_after(s, look, &below) && below.numbers > 0) || !wordy
        || error_at(err, s->in->bytes->name, lines_number_at(s->in, look.record.start),
                    "this line could be a header or a row; for a header, give --text-column the "
                    "column's name, and for a row, name the columns with --columns");
}

static bool refuse_ambiguous(struct sniffer *s, struct line first, struct error *err)
{
    return error_at(
        err, s->in->bytes->name, lines_number_at(s->in, first.start),
        "this could be a table, but no header clearly names its text; use --text-column "
        "if it has a header, --columns if it has none, or --format lines if each line "
        "is a text");
}

static void shape_bare_texts(struct input_shape *shape, struct lines *in)
{
    struct line line = {0};

    *shape = (struct input_shape){.format = INPUT_LINES, .unseen = in->number};
    while (shape->unseen <= MAX_TITLE_LINES + 1 && lines_peek(in, line.next, WAIT_NOT, &line))
        shape->unseen++;
}

static bool shape_from(struct input_shape *shape, struct sniffer *s, struct line first,
                       struct error *err)
{
    const struct input_options *options = s->options;
    struct look look;
    struct line second;

    if (options->columns != NULL) {
        shape_named_columns(shape, s, first);
        return true;
    }
    if (find_header(s, first, &look)) {
        shape_table(shape, s, look, true);
        return true;
    }
    look = best_cut(s, first, 0);
    if (look.count == 1 && look.names[COLUMN_TEXT]) {
        shape_table(shape, s, look, true);
        shape->doubtful = !s->told_table && !s->named_table
            && !loosely_listed(line_text(s->in, first), "text,texto,tweet,tuit");
        return s->told_table || !lines_peek_filled(s->in, first.next, WAIT_NOT, &second)
            || !any_tabular(s, second) || refuse_ambiguous(s, first, err);
    }
    if (chosen_number(options->chosen[COLUMN_TEXT]) > 0)
        return shape_numbered(shape, s, look, err);
    if (s->told_table) {
        shape_table(shape, s, look, true);
        return true;
    }
    if (s->named_table || any_tabular(s, first))
        return refuse_ambiguous(s, first, err);
    shape_bare_texts(shape, s->in);
    return true;
}

/* Excel for the Mac long ended lines with a bare CR, and kept LF for breaks inside cells. */
static void notice_bare_returns(struct sniffer *s, struct line line)
{
    struct span rest = line_text(s->in, line);
    size_t len = rest.len;
    struct line head = {line.start, .end = line.start + span_cut(&rest, '\r').len};

    if (head.end == line.start + len)
        return;
    head.next = head.end + 1;

    bool ends_in_lf = span_ends(lines_between(s->in, line.start, line.next), "\n");
    bool several = memchr(rest.data, '\r', rest.len) != NULL || line.next > line.end;

    if ((!ends_in_lf && several) || best_cut(s, head, 0).names[COLUMN_TEXT])
        s->in->newline = '\r';
}

static struct sniffer sniffer_for(struct lines *in, const struct input_options *options)
{
    return (struct sniffer){
        .in = in,
        .options = options,
        .delimiters = options->format == INPUT_TSV ? "\t"
            : options->format == INPUT_CSV         ? DELIMITERS + 1
                                                   : DELIMITERS,
        .named_table = has_extension(in, ".csv") || has_extension(in, ".tsv"),
        .told_table = options->format != INPUT_AUTO || options->chosen[COLUMN_TEXT] != NULL
            || options->chosen[COLUMN_ID] != NULL
            || (options->chosen[COLUMN_LABEL] != NULL && !options->optional_label),
    };
}

/* Nothing but blank lines, if that, has arrived. */
static bool shape_blank(struct input_shape *shape, struct sniffer *s, struct error *err)
{
    if (s->options->columns != NULL) {
        *shape = (struct input_shape){.format = INPUT_TSV, .delimiter = '\t'};
        return true;
    }
    shape_bare_texts(shape, s->in);
    return (!lines_end_at(s->in, 0) && !s->told_table)
        || error_at(err, s->in->bytes->name, 1,
                    "the input is empty; check the file or the command that writes it");
}

bool sniff(struct input_shape *shape, struct lines *in, const struct input_options *options,
           struct error *err)
{
    struct sniffer s = sniffer_for(in, options);
    enum patience patience = s.told_table || options->columns != NULL ? WAIT_FOREVER : WAIT_NOT;
    struct line first;
    bool ok = true;

    *shape = (struct input_shape){.format = options->format};
    if (lines_peek(in, 0, WAIT_FOREVER, &first))
        notice_bare_returns(&s, first);
    if (options->format != INPUT_LINES && options->format != INPUT_JSONL) {
        if (!lines_peek_filled(in, 0, patience, &first))
            ok = shape_blank(shape, &s, err);
        else if (options->format == INPUT_AUTO && is_json(in, first))
            shape->format = INPUT_JSONL;
        else
            ok = shape_from(shape, &s, first, err);
    }
    cells_free(&s.cells);
    if (error_is_set(&in->failure))
        *err = in->failure;
    return ok && !error_is_set(err);
}

bool sniff_objects_to(struct lines *in, struct line line, const struct input_options *options)
{
    struct sniffer s = sniffer_for(in, options);
    bool objects = looks_like_json(line_text(in, line));

    for (const char *delimiter = DELIMITERS; *delimiter != '\0' && !objects; delimiter++) {
        struct look look = look_at(&s, line, *delimiter);

        objects = look.tight && look.names[COLUMN_TEXT];
    }
    cells_free(&s.cells);
    return objects;
}
