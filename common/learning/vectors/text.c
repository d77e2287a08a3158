/* fastText's .vec: a line with the count and the width, then a word and its values on each line,
 * parted by single spaces. A word may hold any other kind of space.
 *
 * Parsing the numbers is nearly all the work. So in a large file that is not compressed, a row's
 * values are only counted here, and parsed if its word turns up. */
#include "common/base/bytemask.h"
#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/number.h"
#include "common/base/utf8.h"
#include "common/bytes/bytes.h"
#include "common/learning/vectors/forms.h"

enum {
    LONGEST_LINE = 1024 * 1024,
    PARSED_AT_ONCE = 16 * 1024 * 1024, /* bytes of file */
};

struct vec_lines {
    struct bytes *bytes;
    size_t number;
    size_t offset, next_offset; /* of this line and the next, in the file */
    bool spaced; /* the line before ended in a space, as all do that fastText writes */
};

static struct span without_trailing_space(struct span line)
{
    while (line.len > 0 && is_ascii_space(line.data[line.len - 1]))
        line.len--;
    return line;
}

/* False at the end, and on failure, which sets err. */
static bool next_line(struct vec_lines *lines, struct span *line, struct error *err)
{
    struct span unread, rest;

    for (;;) {
        rest = unread = bytes_unread(lines->bytes);
        *line = span_cut(&rest, '\n');
        if (line->len > LONGEST_LINE)
            return error_at(err, lines->bytes->name, lines->number + 1,
                            "a line of over %d MiB; " VECTORS_CURE, LONGEST_LINE >> 20);
        if (line->len < unread.len || bytes_ended(lines->bytes))
            break;
        if (!bytes_fill(lines->bytes, err))
            return false;
    }
    if (unread.len == 0)
        return false;
    bytes_take(lines->bytes, unread.len - rest.len);
    lines->offset = lines->next_offset;
    lines->next_offset += unread.len - rest.len;
    lines->number++;
    if (lines->spaced && without_trailing_space(*line).len == unread.len)
        return error_at(err, lines->bytes->name, lines->number,
                        "truncated: the last line stops short, perhaps within a number; copy the "
                        "file again, or end that line");
    lines->spaced = span_ends(*line, " ");
    *line = without_trailing_space(*line);
    return true;
}

/* BYTEMASK_WIDTH bytes after the text must be readable. */
VECTORISED static size_t count_spaces(struct span text)
{
    size_t count = 0, at = 0;

    for (; at + BYTEMASK_WIDTH <= text.len; at += BYTEMASK_WIDTH)
        count += (size_t)__builtin_popcountll(bytemask(text.data + at, ' '));

    uint64_t in_text = ((uint64_t)1 << (text.len - at)) - 1;

    return count + (size_t)__builtin_popcountll(bytemask(text.data + at, ' ') & in_text);
}

static bool parse_values(const struct vectors *vectors, size_t number, struct span values,
                         float *row, struct error *err)
{
    const char *at = values.data, *end = span_end(values);

    for (size_t i = 0; i < vectors->width; i++) {
        const char *start = at;
        double value;

        while (at < end && *at != ' ')
            at++;
        if (!parse_number(span_between(start, at), &value))
            return error_at(err, vectors->path, number + 2,
                            "value %zu is \"%.*s\"; write finite numbers, with a decimal point",
                            i + 1, SPAN_QUOTED(span_between(start, at)));
        row[i] = (float)value;
        at += at < end;
    }
    return true;
}

bool vectors_parse_row(const struct vectors *vectors, size_t number, float *row, struct error *err)
{
    struct span rest = span_after(vectors->file, vectors->row_offsets[number]);

    span_cut(&rest, ' ');
    return parse_values(vectors, number, without_trailing_space(span_cut(&rest, '\n')), row, err);
}

static bool parse_count(struct span text, uint64_t *count)
{
    double value = 0;
    bool ok = parse_number(text, &value) && value >= 0 && value < 1e18;

    *count = ok ? (uint64_t)value : 0;
    return ok && (double)*count == value;
}

static bool refuse_first_line(const struct vectors *vectors, const struct vec_lines *lines,
                              struct span line, struct error *err)
{
    struct span start = !bytes_are_plain(lines->bytes) ? line : vectors->file;
    const char *found = describe_file(start);

    /* That layout opens with its settings, and the first of them is the width. */
    if (start.len >= sizeof(uint32_t) && load_u32(start.data) - 1 < VECTORS_MAX_WIDTH)
        return error_at(err, vectors->path, 0,
                        "this seems to be a fastText .bin in the old layout, without a magic "
                        "number; use its .vec file, or train it again with a current fastText");
    if (strcmp(found, "a text file") == 0)
        return error_at(err, vectors->path, 1,
                        "this is a text file, but does not start with the number of words and "
                        "their width, as in \"2000000 300\"; " VECTORS_CURE);
    if (!bytes_are_plain(lines->bytes))
        return error_at(err, vectors->path, 0,
                        "this is %s inside gzip, where only a .vec can be read; gunzip it first",
                        found);
    return error_at(err, vectors->path, 0, "this is %s, not word vectors; " VECTORS_CURE, found);
}

static bool read_shape(struct vectors *vectors, struct vec_lines *lines, uint64_t *count,
                       struct error *err)
{
    struct span line;
    uint64_t width = 0;

    if (!next_line(lines, &line, err) && error_is_set(err))
        return false;

    struct span rest = without_byte_order_mark(line);

    if (!parse_count(span_cut(&rest, ' '), count) || !parse_count(rest, &width))
        return refuse_first_line(vectors, lines, line, err);
    vectors->width = width;
    return vectors_check_shape(vectors, *count, width, err);
}

static bool keep_row(struct vectors *vectors, struct span values, struct output *spool,
                     struct error *err)
{
    struct buffer *rows = spool != NULL ? &spool->pending : &vectors->parsed_rows;
    size_t row_size = vectors->width * sizeof(float);
    float *row = (float *)buffer_reserve(rows, row_size);

    rows->len += row_size;
    vectors->word_rows = rows->data;
    return parse_values(vectors, vectors->count, values, row, err)
        && (spool == NULL || output_commit(spool, err));
}

static bool map_spool(struct vectors *vectors, struct output *spool, struct error *err)
{
    char *path = string_printf("/proc/self/fd/%d", spool->fd);

    if (output_flush(spool, err))
        vectors->spooled_rows = mapping_open(path, err);
    if (vectors->spooled_rows != NULL)
        vectors->word_rows = vectors->spooled_rows->bytes.data;
    free(path);
    return vectors->spooled_rows != NULL;
}

/* Leaves the values in line. */
static bool take_word(struct vectors *vectors, const struct vec_lines *lines, struct span *line,
                      struct error *err)
{
    size_t nvalues = count_spaces(*line);
    struct span word = span_cut(line, ' ');

    if (nvalues != vectors->width)
        return error_at(err, vectors->path, lines->number,
                        "%zu values after \"%.*s\", but the first line promises %zu; the file is "
                        "truncated or inconsistent, so copy it again",
                        nvalues, SPAN_QUOTED(word), vectors->width);
    if (vectors->parsed_words.len + word.len >= UINT32_MAX)
        return error_at(err, vectors->path, lines->number, "over 4 GiB of words; keep fewer");
    vocabulary_add(&vectors->vocabulary, vectors->parsed_words.len);
    buffer_put(&vectors->parsed_words, word);
    buffer_putc(&vectors->parsed_words, '\0');
    return true;
}

/* Memory grows with the rows found, never with the count that the file claims. */
static bool read_rows(struct vectors *vectors, struct vec_lines *lines, size_t wanted,
                      struct output *spool, struct error *err)
{
    bool parse_later =
        spool == NULL && bytes_are_plain(lines->bytes) && vectors->file.len > PARSED_AT_ONCE;
    size_t capacity = 0;
    struct span line;

    for (; vectors->count < wanted && next_line(lines, &line, err); vectors->count++) {
        if (vectors->count % 4096 == 0)
            notice_progress("read %zu of %zu words", vectors->count, wanted);
        if (!take_word(vectors, lines, &line, err))
            return false;
        if (parse_later) {
            RESERVE(vectors->row_offsets, capacity, vectors->count + 1);
            /* The file may have grown since it was mapped. */
            vectors->row_offsets[vectors->count] =
                lines->offset < vectors->file.len ? lines->offset : vectors->file.len;
        } else if (!keep_row(vectors, line, spool, err)) {
            return false;
        }
    }
    notice_done();
    return !error_is_set(err);
}

static bool check_count(const struct vectors *vectors, struct vec_lines *lines, size_t promised,
                        struct error *err)
{
    struct span line;

    if (vectors->count < promised)
        return error_at(err, vectors->path, 0,
                        "truncated: %zu words, but the first line promises %zu; copy it again, "
                        "or correct that line",
                        vectors->count, promised);
    while (next_line(lines, &line, err))
        if (line.len > 0)
            return error_at(err, vectors->path, lines->number,
                            "more words than the %zu that the first line promises; correct it",
                            promised);
    return !error_is_set(err);
}

bool vectors_read_text(struct vectors *vectors, size_t max_words, struct output *spool,
                       struct error *err)
{
    struct vec_lines lines = {.bytes = bytes_open(vectors->path, NULL, NULL, err)};
    uint64_t promised = 0;
    bool ok = lines.bytes != NULL && read_shape(vectors, &lines, &promised, err)
        && read_rows(vectors, &lines, promised < max_words ? promised : max_words, spool, err)
        && ((vectors->count == max_words && max_words < promised)
            || check_count(vectors, &lines, promised, err))
        && (spool == NULL || map_spool(vectors, spool, err));

    bytes_close(lines.bytes);
    if (ok)
        vocabulary_index(&vectors->vocabulary, buffer_span(&vectors->parsed_words));
    return ok;
}
