#include "common/tools/report/html.h"

#include "common/base/utf8.h"

static const char *stand_in_for(int32_t code)
{
    switch (code) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    case '\t':
    case '\n':
    case '\r':
        return NULL;
    default:
        return code == UTF8_INVALID || utf8_is_control(code) ? "\uFFFD" : NULL;
    }
}

void html_put_text(struct buffer *page, struct span text)
{
    while (text.len > 0) {
        struct rune rune = utf8_decode(text.data, span_end(text));
        const char *stand_in = stand_in_for(rune.code);

        buffer_put(page, stand_in != NULL ? span_of(stand_in) : (struct span){text.data, rune.len});
        text = span_after(text, rune.len);
    }
}

struct span clip_text(struct span text, size_t limit)
{
    if (text.len <= limit)
        return text;
    for (int back = 0; back < 3 && limit > 0 && (text.data[limit] & 0xC0) == 0x80; back++)
        limit--;
    return (struct span){text.data, limit};
}

void html_put_clipped(struct buffer *page, struct span text, size_t limit)
{
    html_put_text(page, clip_text(text, limit));
    buffer_puts(page, text.len > limit ? "…" : "");
}

void html_put_count(struct buffer *page, size_t count)
{
    if (count >= 1000)
        html_put_count(page, count / 1000);
    buffer_printf(page, count >= 1000 ? ",%03zu" : "%zu", count % 1000);
}
