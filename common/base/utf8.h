/* UTF-8 as bytes. What characters mean is in common/text. */
#ifndef COMMON_BASE_UTF8_H
#define COMMON_BASE_UTF8_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/buffer.h"
#include "common/base/span.h"

enum { UTF8_INVALID = -1 };

struct rune {
    int32_t code; /* UTF8_INVALID for a byte that starts no character; len is then 1 */
    uint32_t len;
};

struct rune utf8_decode_wide(const char *at, const char *end);

/* at < end. One- and two-byte characters, which are all that Spanish needs, stay inline. */
static inline struct rune utf8_decode(const char *at, const char *end)
{
    unsigned char lead = (unsigned char)at[0];

    if (lead < 0x80)
        return (struct rune){lead, 1};
    if (lead >= 0xC2 && lead < 0xE0 && end - at > 1 && (at[1] & 0xC0) == 0x80)
        return (struct rune){(lead & 0x1F) << 6 | (at[1] & 0x3F), 2};
    return utf8_decode_wide(at, end);
}

void utf8_append(struct buffer *out, int32_t code);

/* The length of the longest valid prefix: text.len if all is well. */
size_t utf8_valid_prefix(struct span text);

/* The number of code points in valid text. */
size_t utf8_length(struct span text);

static inline struct span without_byte_order_mark(struct span text)
{
    return span_after(text, span_starts(text, "\xEF\xBB\xBF") ? 3 : 0);
}

/* Appends text with a '?' for each invalid byte and control character. */
void utf8_put_printable(struct buffer *out, struct span text);

/* What could drive a terminal or reorder a line: C0, DEL, C1 and the direction overrides. */
static inline bool utf8_is_control(int32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x202A && code <= 0x202E)
        || (code >= 0x2066 && code <= 0x2069);
}

#endif
