#include "common/formats/stream/escape.h"

#include "common/base/bytemask.h"
#include "common/bytes/source.h"

static const char ESCAPE_FOR[256] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\\'] = '\\'};
static const char MEANING_OF[256] = {['t'] = '\t', ['n'] = '\n', ['r'] = '\r', ['\\'] = '\\'};

/* False means that the 16 bytes need no escape; true, that they might. */
static bool might_need_escape(const char *at)
{
    byte_vector bytes = byte_vector_load(at);

    return byte_vector_bits((bytes == '\\') | ((bytes & ~15) == 0)) != 0;
}

void cell_put(struct buffer *out, struct span text)
{
    const size_t stride = sizeof(byte_vector);
    char *to = buffer_reserve(out, 2 * text.len);
    size_t plain = 0;

    while (plain + stride <= text.len && !might_need_escape(text.data + plain))
        plain += stride;
    if (text.len >= stride && plain + stride > text.len
        && !might_need_escape(span_end(text) - stride))
        plain = text.len;
    to = mempcpy(to, text.data, plain);
    for (size_t i = plain; i < text.len; i++) {
        char escape = ESCAPE_FOR[(unsigned char)text.data[i]];

        *to++ = escape != 0 ? '\\' : text.data[i];
        if (escape != 0)
            *to++ = escape;
    }
    out->len = (size_t)(to - out->data);
}

struct span cell_text(struct span cell, struct buffer *scratch)
{
    if (memchr(cell.data, '\\', cell.len) == NULL)
        return cell;
    scratch->len = 0;
    char *to = buffer_reserve(scratch, cell.len + SOURCE_SLACK);

    for (size_t i = 0; i < cell.len; i++) {
        char byte = cell.data[i];

        if (byte == '\\' && i + 1 < cell.len && MEANING_OF[(unsigned char)cell.data[i + 1]] != 0)
            byte = MEANING_OF[(unsigned char)cell.data[++i]];
        to[scratch->len++] = byte;
    }
    return buffer_span(scratch);
}
