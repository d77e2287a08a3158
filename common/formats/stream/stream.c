#include "common/formats/stream/stream.h"

#include "common/base/bytemask.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"

static const char ZERO[1 + SOURCE_SLACK] = "0";

static const char *find_line_end(struct stream *in)
{
    struct span unread = source_unread(&in->source);
    const char *end = memchr(unread.data + in->searched, '\n', unread.len - in->searched);

    if (end == NULL)
        in->searched = unread.len;
    return end;
}

static void refuse_unterminated(const struct stream *in, struct error *err)
{
    struct span rest = source_unread(&in->source);
    const char *mark = memrchr(rest.data, '\\', rest.len);

    /* A stage that was ended by a signal may have left part of a row before its mark. */
    if (mark != NULL && span_starts(span_between(mark, span_end(rest)), "\\!"))
        error_format(err, in->name, in->line_number + 1,
                     "the input is incomplete because %.*s failed; see its message",
                     SPAN_QUOTED(span_between(mark + 2, span_end(rest))));
    else if (rest.len > 0)
        error_format(err, in->name, in->line_number + 1,
                     "the last line has no newline, so the stream may be cut short; "
                     "write it again, or pass a file of your own through normalize");
}

static bool await_line(struct stream *in, const char **end, struct error *err)
{
    while ((*end = find_line_end(in)) == NULL) {
        if (in->source.ended) {
            refuse_unterminated(in, err);
            return false;
        }
        if (in->searched > STREAM_MAX_LINE)
            return error_at(err, in->name, in->line_number + 1,
                            "a line of over %d MiB; split the text", STREAM_MAX_LINE >> 20);
        if (!source_fill(&in->source, err))
            return false;
    }
    in->searched = 0;
    return true;
}

bool stream_next_lines(struct stream *in, struct span *lines, struct error *err)
{
    const char *end;

    if (!await_line(in, &end, err))
        return false;
    *lines = source_unread(&in->source);
    end = memrchr(end, '\n', (size_t)(span_end(*lines) - end));
    *lines = span_between(lines->data, end + 1);
    in->source.taken += lines->len;
    return true;
}

static bool next_line(struct stream *in, struct error *err)
{
    const char *end;

    if (!await_line(in, &end, err))
        return false;
    in->line = span_between(source_unread(&in->source).data, end);
    in->source.taken += in->line.len + 1;
    in->line_number++;
    /* A carriage return in text is escaped, so a bare one was added by an editor. */
    in->line.len -= span_ends(in->line, "\r");
    return true;
}

/* Returns the number of cells in the line, and fills in those that have a column. The work is
 * per cell that is not "0": the rest are skipped 32 at a time, and already point at ZERO. */
VECTORISED static size_t split_cells(struct stream *in)
{
    const struct span line = in->line;
    const size_t ncolumns = in->columns.count;
    struct span *cells = in->cells;
    uint32_t *nonzero = in->nonzero;
    size_t ncells = 0, nnonzero = 0;
    size_t open_cell = 0;                   /* start of the cell that runs into this block */
    uint64_t last_ends = (uint64_t)1 << 63; /* as if a tab came before the line */
    uint64_t last_zeros = 0;

    for (size_t i = 0; i < in->nnonzero; i++)
        cells[nonzero[i]] = (struct span){ZERO, 1};
    for (size_t base = 0; base <= line.len && ncells <= ncolumns; base += BYTEMASK_WIDTH) {
        uint64_t ends = bytemask(line.data + base, '\t');
        uint64_t zeros = bytemask(line.data + base, '0');

        if (line.len - base < BYTEMASK_WIDTH) {
            uint64_t line_end = (uint64_t)1 << (line.len - base);

            ends = (ends & (line_end - 1)) | line_end;
        }
        uint64_t zero_ends = (zeros << 1 | last_zeros >> 63) & (ends << 2 | last_ends >> 62);
        size_t count = (size_t)__builtin_popcountll(ends);
        uint64_t wanted = ncells + count <= ncolumns ? ends & ~zero_ends : 0;

        for (; wanted != 0; wanted &= wanted - 1) {
            uint64_t earlier = ends & ~wanted & (wanted - 1);
            size_t column = ncells + (size_t)__builtin_popcountll(earlier);
            size_t start = earlier != 0 ? base + 64 - (size_t)__builtin_clzll(earlier) : open_cell;
            size_t end = base + (size_t)__builtin_ctzll(wanted);

            cells[column] = (struct span){line.data + start, end - start};
            nonzero[nnonzero++] = (uint32_t)column;
        }
        if (ends != 0)
            open_cell = base + 64 - (size_t)__builtin_clzll(ends);
        ncells += count;
        last_ends = ends;
        last_zeros = zeros;
    }
    in->nnonzero = nnonzero;
    return ncells;
}

static size_t count_cells(struct span line)
{
    size_t count = 1;

    for (size_t i = 0; i < line.len; i++)
        count += line.data[i] == '\t';
    return count;
}

bool stream_next(struct stream *in, struct error *err)
{
    if (!next_line(in, err))
        return false;
    if (split_cells(in) == in->columns.count)
        return true;

    size_t found = count_cells(in->line);

    return error_at(err, in->name, in->line_number, "%zu field%s, but the header has %u; %s", found,
                    found == 1 ? "" : "s", in->columns.count,
                    found > in->columns.count ? "write a tab in text as \\t"
                                              : "write a line break in text as \\n");
}

static void make_cells(struct stream *in, size_t count)
{
    in->cells = allocate(count, sizeof *in->cells);
    in->nonzero = allocate(count, sizeof *in->nonzero);
    for (size_t column = 0; column < count; column++)
        in->cells[column] = (struct span){ZERO, 1};
}

static bool parse_header(struct stream *in, struct error *err)
{
    struct span rest = without_byte_order_mark(in->line);
    size_t count = count_cells(rest);

    if (utf8_valid_prefix(rest) < rest.len || memchr(rest.data, '\0', rest.len) != NULL)
        return error_at(err, in->name, 1, "the header is not UTF-8 text; run normalize first");
    if (count > STREAM_MAX_COLUMNS)
        return error_at(err, in->name, 1, "%zu columns, but the limit is %d; drop some", count,
                        STREAM_MAX_COLUMNS);
    make_cells(in, count);
    for (uint32_t column = 0; column < count; column++) {
        struct span name = span_cut(&rest, '\t');

        if (names_add(&in->columns, name) != column)
            return error_at(err, in->name, 1,
                            "two columns are named \"%.*s\"; rename one, or run normalize first",
                            SPAN_QUOTED(name));
    }
    return true;
}

static bool read_header(struct stream *in, struct error *err)
{
    if (next_line(in, err))
        return parse_header(in, err);
    return !error_is_set(err)
        && error_at(err, in->name, 1,
                    "the input is empty, without even a header; pipe in normalize's output");
}

struct stream *stream_open(const char *path, struct output *tied, struct error *err)
{
    struct stream *in = allocate(1, sizeof *in);
    bool opened = source_open(&in->source, path, tied, err);

    in->name = in->source.name;
    in->source.rows_come_whole = true;
    if (opened && read_header(in, err))
        return in;
    stream_close(in);
    return NULL;
}

struct stream *stream_of_header(const char *name, struct span header, struct error *err)
{
    struct stream *in = allocate(1, sizeof *in);

    *in = (struct stream){.name = name, .line_number = 1, .line = header, .source.ended = true};
    if (parse_header(in, err))
        return in;
    stream_close(in);
    return NULL;
}

struct stream *stream_twin(const struct stream *in)
{
    struct stream *twin = allocate(1, sizeof *twin);

    *twin = (struct stream){.name = in->name, .columns = in->columns, .is_twin = true};
    make_cells(twin, in->columns.count);
    return twin;
}

void stream_give(struct stream *twin, struct span lines, size_t lines_before)
{
    twin->source =
        (struct source){.block = {.data = (char *)lines.data, .len = lines.len}, .ended = true};
    twin->searched = 0;
    twin->line_number = lines_before;
}

void stream_close(struct stream *in)
{
    if (in == NULL)
        return;
    if (!in->is_twin) {
        source_close(&in->source);
        names_free(&in->columns);
    }
    free(in->cells);
    free(in->nonzero);
    free(in);
}
