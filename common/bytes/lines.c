#include "common/bytes/lines.h"

/* Files that people bring and that hold no lines. */
static const struct {
    size_t offset;
    const char *signature, *what;
} NOT_TEXT[] = {
    {0, "\xD0\xCF\x11\xE0",
     "an old .xls workbook, or one with a password; save it as .xlsx or CSV"},
    {0, "PK\3\4", "a workbook or a zip inside a compressed file; unpack it"},
    {0, "7z\xBC\xAF", "a 7z archive; unpack it"},
    {0, "Rar!\x1A", "a RAR archive; unpack it"},
    {257, "ustar", "a tar archive; unpack it"},
    {0, "%PDF-", "a PDF, not text; export the posts as text, CSV or JSON"},
    {0, "PAR1\x15", "a Parquet file; save it as CSV or JSON Lines"},
};

static bool refuse_binary(struct span line, const char *name, struct error *err)
{
    size_t nuls = 0, looked_at = line.len < 64 ? line.len : 64;

    for (size_t i = 0; i < looked_at; i++)
        nuls += line.data[i] == '\0';
    /* A signature that lies within the line could be a text's word, but for the NULs before it. */
    for (size_t i = 0; i < COUNT_OF(NOT_TEXT); i++)
        if (line.len > NOT_TEXT[i].offset
            && span_starts(span_after(line, NOT_TEXT[i].offset), NOT_TEXT[i].signature)
            && (NOT_TEXT[i].offset == 0 || line.data[NOT_TEXT[i].offset - 1] == '\0'))
            return error_at(err, name, 0, "%s", NOT_TEXT[i].what);
    /* In UTF-16 without a byte-order mark, every other byte of Spanish is a NUL. */
    return 3 * nuls <= looked_at
        || error_at(err, name, 1,
                    "not UTF-8 text; name its encoding with --encoding, such as UTF-16LE");
}

bool lines_open(struct lines *in, struct bytes *bytes, struct error *err)
{
    struct line first;

    *in = (struct lines){.bytes = bytes, .newline = '\n', .number = 1};
    if (bytes_open_with(bytes, "\xEF\xBB\xBF", &in->failure))
        bytes_take(bytes, 3);
    if (lines_peek(in, 0, &first))
        return refuse_binary(line_text(in, first), bytes->name, err);
    *err = in->failure;
    return !error_is_set(err);
}

bool lines_read_more(struct lines *in)
{
    return !bytes_ended(in->bytes) && !error_is_set(&in->failure)
        && bytes_fill(in->bytes, &in->failure);
}

/* Whether an unterminated last line is what output_abandon leaves. */
static bool marks_failure(struct span line)
{
    if (!span_starts(line, "\\!"))
        return false;
    for (size_t i = 2; i < line.len; i++)
        if (line.data[i] < 'a' || line.data[i] > 'z')
            return false;
    return line.len > 2;
}

static bool last_line(struct lines *in, size_t start, struct line *line)
{
    size_t end = bytes_unread(in->bytes).len;
    struct span text = lines_between(in, start, end);

    *line = (struct line){start, end - span_ends(text, "\r"), end, false};
    if (marks_failure(text))
        return error_at(&in->failure, in->bytes->name, lines_number_at(in, start),
                        "the input is incomplete because %.*s failed; see its message",
                        SPAN_QUOTED(span_after(text, 2)));
    return text.len > 0;
}

bool lines_peek(struct lines *in, size_t start, struct line *line)
{
    size_t searched = start;

    do {
        struct span unread = bytes_unread(in->bytes);
        size_t limit = unread.len <= RECORD_MAX ? unread.len : RECORD_MAX + 1;
        const char *found = memchr(unread.data + searched, in->newline, limit - searched);

        if (found != NULL) {
            size_t end = (size_t)(found - unread.data);

            *line = (struct line){start, end - (end > start && found[-1] == '\r'), end + 1, false};
            return true;
        }
        if (limit > RECORD_MAX) {
            *line = (struct line){start, limit, limit, true};
            return start == 0;
        }
        if (bytes_ended(in->bytes))
            return last_line(in, start, line);
        searched = limit;
    } while (lines_read_more(in));
    return false;
}

bool lines_peek_filled(struct lines *in, size_t start, struct line *line)
{
    for (; lines_peek(in, start, line); start = line->next)
        if (span_trim(line_text(in, *line)).len > 0)
            return true;
    return false;
}

size_t lines_number_at(const struct lines *in, size_t start)
{
    const char *unread = bytes_unread(in->bytes).data;
    size_t number = in->number;

    for (size_t i = 0; i < start; i++)
        number += unread[i] == in->newline;
    return number;
}

void lines_take(struct lines *in, size_t next)
{
    in->number = lines_number_at(in, next);
    bytes_take(in->bytes, next);
}
