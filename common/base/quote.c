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

/* A spreadsheet set up for Spain splits at semicolons, so those are quoted too. */
static void put_csv(struct buffer *out, struct span guard, struct span text)
{
    if (guard.len == 0 && plain_prefix(text, ',', '"', ';') == text.len
        && span_trim(text).len == text.len) {
        buffer_put(out, text);
        return;
    }
    buffer_putc(out, '"');
    buffer_put(out, guard);
    for (const char *quote; (quote = memchr(text.data, '"', text.len)) != NULL;) {
        buffer_put(out, span_between(text.data, quote + 1));
        buffer_putc(out, '"');
        text = span_between(quote + 1, span_end(text));
    }
    buffer_put(out, text);
    buffer_putc(out, '"');
}

void quote_csv(struct buffer *out, struct span text)
{
    put_csv(out, SPAN(""), text);
}

/* Apostrophes in front do not count, so that a guard can always be told from the text's own. */
static bool might_run(struct span text)
{
    while (span_starts(text, "'"))
        text = span_after(text, 1);
    static const char *const starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    struct span trimmed = span_trim(text);
    double number;

    if (span_starts(text, "\t") || span_starts(text, "\r"))
        return true;
    for (size_t i = 0; trimmed.len > 0 && i < COUNT_OF(starts); i++)
        if (trimmed.data[0] == starts[i][0] && span_starts(trimmed, starts[i]))
            return !parse_number(text, &number);
    return false;
}

void quote_csv_safely(struct buffer *out, struct span text)
{
    put_csv(out, might_run(text) ? SPAN("'") : SPAN(""), text);
}

struct span csv_unguarded(struct span cell)
{
    return span_after(cell, span_starts(cell, "'") && might_run(cell));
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
