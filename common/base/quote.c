#include "common/base/quote.h"

#include "common/base/bytemask.h"
#include "common/base/number.h"

/* The length of the start of text that has no control character and none of the three bytes. */
ALWAYS_INLINE size_t plain_prefix(struct span text, signed char a, signed char b, signed char c)
{
    size_t at = 0;

    for (; at + sizeof(byte_vector) <= text.len; at += sizeof(byte_vector)) {
        byte_vector bytes = byte_vector_load(text.data + at);
        uint64_t found =
            byte_vector_bits((bytes == a) | (bytes == b) | (bytes == c) | ((bytes & ~31) == 0));

        if (found != 0)
            return at + (size_t)__builtin_ctzll(found);
    }
    while (at < text.len && (unsigned char)text.data[at] >= ' ' && text.data[at] != a
           && text.data[at] != b && text.data[at] != c)
        at++;
    return at;
}

static void put_doubling_quotes(struct buffer *out, struct span text)
{
    for (const char *quote; (quote = memchr(text.data, '"', text.len)) != NULL;) {
        buffer_put(out, span_between(text.data, quote + 1));
        buffer_putc(out, '"');
        text = span_between(quote + 1, span_end(text));
    }
    buffer_put(out, text);
}

/* A spreadsheet set up for Spain splits at semicolons, so those are quoted too. */
static bool needs_quotes(struct span text)
{
    return plain_prefix(text, ',', '"', ';') < text.len || span_trim(text).len < text.len;
}

void quote_csv(struct buffer *out, struct span text)
{
    if (!needs_quotes(text)) {
        buffer_put(out, text);
        return;
    }
    buffer_putc(out, '"');
    put_doubling_quotes(out, text);
    buffer_putc(out, '"');
}

/* A spreadsheet that splits at semicolons or tabs does not see the quotes around a cell that
 * follows a comma, so to it a new cell starts after each of those, and after each line end. This
 * takes from `rest` all up to the next such place. */
static struct span cut_part(struct span *rest)
{
    size_t len = plain_prefix(*rest, ';', ';', ';');
    struct span part = {rest->data, len + (len < rest->len)};

    *rest = span_after(*rest, part.len);
    return part;
}

/* Apostrophes in front do not count, so that a guard can always be told from the text's own. */
static bool might_run(struct span part, bool opens_cell, bool ends_cell)
{
    static const char *const starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    double number;

    while (span_starts(part, "'"))
        part = span_after(part, 1);
    if (opens_cell && (span_starts(part, "\t") || span_starts(part, "\r")))
        return true;

    struct span start = part;

    while (span_starts(start, " ") || span_starts(start, "\""))
        start = span_after(start, 1);
    for (size_t i = 0; start.len > 0 && i < COUNT_OF(starts); i++)
        if (start.data[0] == starts[i][0] && span_starts(start, starts[i]))
            return !(opens_cell && ends_cell && parse_number(part, &number));
    return false;
}

void quote_csv_safely(struct buffer *out, struct span text)
{
    if (!needs_quotes(text) && !might_run(text, true, true)) {
        buffer_put(out, text);
        return;
    }
    buffer_putc(out, '"');
    for (struct span rest = text; rest.len > 0;) {
        struct span part = cut_part(&rest);

        if (might_run(part, part.data == text.data, rest.len == 0))
            buffer_putc(out, '\'');
        put_doubling_quotes(out, part);
    }
    buffer_putc(out, '"');
}

void csv_unguard(struct buffer *out, struct span cell)
{
    for (struct span rest = cell; rest.len > 0;) {
        struct span part = cut_part(&rest);
        bool guarded =
            span_starts(part, "'") && might_run(part, part.data == cell.data, rest.len == 0);

        buffer_put(out, span_after(part, guarded));
    }
}

/* JSON and ARFF both escape with backslashes, but ARFF has no \u and takes controls as they are. */
ALWAYS_INLINE void put_backslashed(struct buffer *out, struct span text, char quote, bool has_u)
{
    static const char letter_for[' '] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r'};

    buffer_putc(out, quote);
    for (;;) {
        size_t plain = plain_prefix(text, quote, '\\', '\\');

        buffer_append(out, text.data, plain);
        if (plain == text.len)
            break;

        unsigned char byte = (unsigned char)text.data[plain];

        if (byte >= ' ' || letter_for[byte] != 0)
            buffer_append(out, (char[]){'\\', byte >= ' ' ? (char)byte : letter_for[byte]}, 2);
        else if (has_u)
            buffer_printf(out, "\\u%04x", byte);
        else
            buffer_putc(out, (char)byte);
        text = span_after(text, plain + 1);
    }
    buffer_putc(out, quote);
}

void quote_json(struct buffer *out, struct span text)
{
    put_backslashed(out, text, '"', true);
}

void quote_arff(struct buffer *out, struct span text)
{
    put_backslashed(out, text, '\'', false);
}
