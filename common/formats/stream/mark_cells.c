#include "common/formats/stream/mark_cells.h"

#include "common/base/utf8.h"
#include "common/formats/stream/escape.h"
#include "common/learning/core/moderation.h"

void put_spans(struct buffer *out, const struct post *post, const struct result *result)
{
    const char *counted = post->raw.data;
    size_t start = 0;

    buffer_putc(out, '\t');
    for (size_t i = 0; i < result->nmarks; i++) {
        const struct mark *mark = &result->marks[i];

        start += utf8_length(span_between(counted, mark->text.data));
        counted = mark->text.data;
        buffer_printf(out, "%s%zu-%zu:%s", i > 0 ? " " : "", start, start + utf8_length(mark->text),
                      CATEGORY_NAMES[mark->head - 1]);
    }
}

void put_phrases(struct buffer *out, const struct result *result)
{
    buffer_putc(out, '\t');
    for (size_t i = 0; i < result->nmarks; i++) {
        buffer_printf(out, "%s%s: ", i > 0 ? "; " : "", CATEGORY_NAMES[result->marks[i].head - 1]);
        cell_put(out, result->marks[i].text);
    }
}

void put_masked(struct buffer *out, const struct post *post, const struct result *result)
{
    const char *at = post->raw.data;

    buffer_putc(out, '\t');
    for (size_t i = 0; i < result->nmarks; i++) {
        struct span text = result->marks[i].text;

        if (at < text.data) {
            cell_put(out, span_between(at, text.data));
            at = text.data;
        }
        for (; at < span_end(text); at += utf8_decode(at, span_end(text)).len)
            cell_put(out, is_ascii_space(*at) ? (struct span){at, 1} : SPAN("*"));
    }
    cell_put(out, span_between(at, span_end(post->raw)));
}
