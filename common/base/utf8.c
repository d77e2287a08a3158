#include "common/base/utf8.h"

#include <utf8proc.h>

struct rune utf8_decode_wide(const char *at, const char *end)
{
    int32_t code = 0;
    utf8proc_ssize_t len = utf8proc_iterate((const uint8_t *)at, end - at, &code);

    return len > 0 ? (struct rune){code, (uint32_t)len} : (struct rune){UTF8_INVALID, 1};
}

void utf8_append(struct buffer *out, int32_t code)
{
    uint8_t *room = (uint8_t *)buffer_reserve(out, 4);

    out->len += (size_t)utf8proc_encode_char(code, room);
}

size_t utf8_valid_prefix(struct span text)
{
    const char *at = text.data;
    const char *end = span_end(text);

    while (at < end) {
        if (end - at >= 8 && (load_u64(at) & 0x8080808080808080U) == 0) {
            at += 8;
            continue;
        }
        struct rune rune = utf8_decode(at, end);

        if (rune.code == UTF8_INVALID)
            break;
        at += rune.len;
    }
    return (size_t)(at - text.data);
}

size_t utf8_length(struct span text)
{
    size_t count = 0, at = 0;

    while (at + 8 <= text.len && (load_u64(text.data + at) & 0x8080808080808080U) == 0)
        count = at += 8;
    for (; at < text.len; at++)
        count += (text.data[at] & 0xC0) != 0x80;
    return count;
}

void utf8_put_printable(struct buffer *out, struct span text)
{
    while (text.len > 0) {
        struct rune rune = utf8_decode(text.data, span_end(text));

        buffer_put(out,
                   utf8_is_control(rune.code) ? SPAN("?") : (struct span){text.data, rune.len});
        text = span_after(text, rune.len);
    }
}
