#include "common/formats/records/cells.h"

#include "common/base/memory.h"
#include "common/formats/stream/stream.h"

#define NOWHERE SIZE_MAX

static size_t find_byte(const struct lines *in, size_t start, size_t end, char wanted)
{
    struct span text = lines_between(in, start, end);
    const char *found = memchr(text.data, wanted, text.len);

    return found != NULL ? start + (size_t)(found - text.data) : end;
}

static bool byte_is(const struct lines *in, size_t at, size_t end, char wanted)
{
    return at < end && bytes_unread(in->bytes).data[at] == wanted;
}

/* In TSV, spaces are always text. */
static size_t skip_spaces(const struct lines *in, size_t at, size_t end, struct dialect dialect)
{
    while (dialect.delimiter != '\t' && byte_is(in, at, end, ' '))
        at++;
    return at;
}

/* The first quote that is not doubled, or NOWHERE. */
static size_t find_lone_quote(const struct lines *in, size_t at, size_t end)
{
    for (; (at = find_byte(in, at, end, '"')) < end; at += 2)
        if (!byte_is(in, at + 1, end, '"'))
            return at;
    return NOWHERE;
}

/* If a well-quoted cell starts at `at`, sets piece, moves line on to the one where the cell ends,
 * and returns the place of the delimiter or line end after it. Else NOWHERE. */
static size_t cut_quoted(struct cells *cells, struct lines *in, struct line *line, size_t at,
                         struct dialect dialect, struct cell_place *piece)
{
    struct line last = *line;

    at = skip_spaces(in, at, line->end, dialect);
    if (!byte_is(in, at++, line->end, '"'))
        return NOWHERE;

    bool protects = dialect.quoting == QUOTES_PROTECT;
    size_t close = find_lone_quote(
        in, at, protects ? line->end : find_byte(in, at, line->end, dialect.delimiter));

    while (close == NOWHERE && protects && !dialect.one_line && lines_peek(in, last.next, &last))
        close = find_lone_quote(in, last.start, last.end);
    if (close != NOWHERE) {
        size_t after = skip_spaces(in, close + 1, last.end, dialect);

        if (after == last.end || byte_is(in, after, last.end, dialect.delimiter)) {
            *piece = (struct cell_place){at, close, true};
            *line = last;
            return after;
        }
    }
    cells->unclosed |= close == NOWHERE || last.start != line->start;
    return NOWHERE;
}

static struct span undouble_quotes(struct span text, struct buffer *out)
{
    if (memchr(text.data, '"', text.len) == NULL)
        return text;

    size_t start = out->len;

    for (size_t i = 0; i < text.len; i += 1 + (text.data[i] == '"'))
        out->data[out->len++] = text.data[i];
    return span_after(buffer_span(out), start);
}

static void fill_items(struct cells *cells, const struct lines *in)
{
    cells->unquoted.len = 0;
    buffer_reserve(&cells->unquoted, cells->record.end - cells->record.start + SOURCE_SLACK);
    for (size_t i = 0; i < cells->count; i++) {
        struct cell_place piece = cells->pieces[i];
        struct span text = lines_between(in, piece.start, piece.end);

        cells->items[i] = piece.quoted ? undouble_quotes(text, &cells->unquoted) : text;
    }
}

static struct cell_place *add_piece(struct cells *cells)
{
    if (cells->count == cells->capacity) {
        RESERVE(cells->pieces, cells->capacity, cells->count + 1);
        cells->items = reallocate(cells->items, cells->capacity, sizeof *cells->items);
    }
    return &cells->pieces[cells->count++];
}

void cells_split(struct cells *cells, struct lines *in, struct line line, struct dialect dialect,
                 size_t expected)
{
    const size_t start = line.start;
    size_t at = start, end;

    cells->count = 0;
    cells->unclosed = false;
    do {
        if (cells->count == expected && dialect.quoting == QUOTES_PROTECT)
            dialect.quoting = QUOTES_ENCLOSE;

        struct cell_place *piece = add_piece(cells);

        end = dialect.quoting != QUOTES_ARE_TEXT ? cut_quoted(cells, in, &line, at, dialect, piece)
                                                 : NOWHERE;
        if (end == NOWHERE) {
            end = find_byte(in, at, line.end, dialect.delimiter);
            at += dialect.padded && at > start && byte_is(in, at, end, ' ');
            *piece = (struct cell_place){at, end, false};
        }
        at = end + 1;
    } while (end < line.end && cells->count <= STREAM_MAX_COLUMNS);
    cells->record = line;
    cells->record.start = start;
    fill_items(cells, in);
}

size_t cells_filled(const struct cells *cells)
{
    size_t count = 0;

    for (size_t i = 0; i < cells->count; i++)
        count += span_trim(cells->items[i]).len > 0;
    return count;
}

void cells_free(struct cells *cells)
{
    free(cells->items);
    free(cells->pieces);
    buffer_free(&cells->unquoted);
    *cells = (struct cells){0};
}
