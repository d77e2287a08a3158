#include "common/tools/report/page.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/utf8.h"
#include "common/formats/stream/escape.h"

void page_say(struct page page, const char *format, ...)
{
    va_list arguments;
    char *both;

    va_start(arguments, format);
    if (vasprintf(&both, format, arguments) < 0)
        give_up("out of memory");
    va_end(arguments);
    for (struct span rest = span_of(both); rest.len > 0;) {
        buffer_put(page.out, span_cut(&rest, '{'));

        struct span spanish = span_cut(&rest, '}'), english = span_cut(&spanish, '|');

        buffer_put(page.out, page.language == PAGE_SPANISH ? spanish : english);
    }
    free(both);
}

/* Copies text, except for the characters that `put_special` takes. */
ALWAYS_INLINE void put_escaped(struct buffer *out, struct span text,
                               bool (*put_special)(struct buffer *, int32_t code))
{
    while (text.len > 0) {
        struct rune rune = utf8_decode(text.data, span_end(text));

        if (rune.code == UTF8_INVALID)
            buffer_puts(out, "\uFFFD");
        else if (!put_special(out, rune.code))
            buffer_append(out, text.data, rune.len);
        text = span_after(text, rune.len);
    }
}

static bool put_entity(struct buffer *out, int32_t code)
{
    static const char *const entities['>' + 1] = {
        ['&'] = "&amp;",  ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;",
        ['\''] = "&#39;", ['\t'] = "\t",  ['\n'] = "\n",  ['\r'] = "\r"};

    if (code <= '>' && entities[code] != NULL)
        buffer_puts(out, entities[code]);
    else if (utf8_is_control(code))
        buffer_puts(out, "\uFFFD");
    else
        return false;
    return true;
}

static bool put_percent(struct buffer *out, int32_t code)
{
    static const char digits[] = "0123456789ABCDEF";

    if (code >= ' ' && code != '%' && code != '"' && code != '&' && code != '<')
        return false;
    buffer_append(out, (char[]){'%', digits[code / 16], digits[code % 16]}, 3);
    return true;
}

void page_put_text(struct page page, struct span text)
{
    put_escaped(page.out, text, put_entity);
}

void page_put_encoded(struct page page, struct span text)
{
    put_escaped(page.out, text, put_percent);
}

struct span clip_text(struct span text, size_t limit)
{
    if (text.len <= limit)
        return text;
    for (int back = 0; back < 3 && limit > 0 && (text.data[limit] & 0xC0) == 0x80; back++)
        limit--;
    return (struct span){text.data, limit};
}

void page_put_clipped(struct page page, struct span text, size_t limit)
{
    page_put_text(page, clip_text(text, limit));
    buffer_puts(page.out, text.len > limit ? "…" : "");
}

void page_put_name(struct page page, struct span cell)
{
    struct buffer scratch = {0};

    page_put_clipped(page, cell_text(cell, &scratch), NAME_BYTES);
    buffer_free(&scratch);
}

void page_open_section(struct page page, const char *title, const char *remark)
{
    page_say(page, "<section><h2>%s</h2><p class=\"soft\">%s</p>\n", title, remark);
}

void page_put_tile(struct page page, const char *name, const char *figure, const char *remark)
{
    page_say(page, "<div><dt>%s<dd><b>%s</b><span class=\"soft\">%s</span></div>\n", name, figure,
             remark);
}

struct figure figure_of(const char *format, ...)
{
    struct figure figure;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(figure.text, sizeof figure.text, format, arguments);
    va_end(arguments);
    return figure;
}

struct figure counted(size_t count)
{
    return count < 1000 ? figure_of("%zu", count)
                        : figure_of("%s,%03zu", counted(count / 1000).text, count % 1000);
}
