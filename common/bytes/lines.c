#include "common/bytes/lines.h"

#include "common/bytes/output.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* In UTF-16 without a byte-order mark, every other byte of Spanish is a NUL. */
static bool refuse_binary(const struct bytes *in, struct error *err)
{
    struct span start = bytes_unread(in);
    size_t nuls = 0;

    start = span_cut(&(struct span){start.data, start.len < 64 ? start.len : 64}, '\n');
    for (size_t i = 0; i < start.len; i++)
        nuls += start.data[i] == '\0';
    if (span_starts(start, "PK\3\4") || span_starts(start, "\xD0\xCF\x11\xE0"))
        return error_at(err, in->name, 0,
                        "a spreadsheet or a zip archive, not text; save it as CSV, or unpack it");
    return (3 * nuls <= start.len && !span_starts(start, "\xFF\xFE")
            && !span_starts(start, "\xFE\xFF"))
        || error_at(err, in->name, 1,
                    "not UTF-8 text; name its encoding with --encoding, such as UTF-16");
}

bool lines_open(struct lines *in, const char *path, const char *encoding, struct output *tied,
                struct error *err)
{
    *in = (struct lines){.tied = tied, .newline = '\n', .number = 1};
    in->bytes = bytes_open(path, encoding, tied, err);
    if (in->bytes == NULL)
        return false;

    struct span start;

    while (start = bytes_unread(in->bytes),
           !bytes_ended(in->bytes) && start.len < 3
               && !memcmp(start.data, BYTE_ORDER_MARK, start.len))
        if (!bytes_fill(in->bytes, err))
            return false;
    if (span_starts(start, BYTE_ORDER_MARK))
        bytes_take(in->bytes, 3);
    return refuse_binary(in->bytes, err);
}

void lines_close(struct lines *in)
{
    bytes_close(in->bytes);
    in->bytes = NULL;
}

static bool read_more(struct lines *in, enum patience patience)
{
    if (error_is_set(&in->failure))
        return false;
    if (patience != WAIT_FOREVER && !bytes_arrive(in->bytes, 0)) {
        if (patience == WAIT_NOT || (in->tied != NULL && !output_flush(in->tied, &in->failure))
            || !bytes_arrive(in->bytes, patience))
            return false;
    }
    return bytes_fill(in->bytes, &in->failure);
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

bool lines_peek(struct lines *in, size_t start, enum patience patience, struct line *line)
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
    } while (read_more(in, patience));
    return false;
}

bool lines_peek_filled(struct lines *in, size_t start, enum patience patience, struct line *line)
{
    for (; lines_peek(in, start, patience, line); start = line->next)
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
