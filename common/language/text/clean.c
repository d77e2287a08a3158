#include "common/language/text/clean.h"

#include <utf8proc.h>

#include "common/base/bytemask.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"
#include "common/language/text/visible.h"

struct cleaning {
    const char *at, *end;
    char *start, *to;
    const char *marks_end; /* where in the output the latest run of marks ends */
    size_t nmarks;
    bool may_compose; /* the output might not be in NFC */
};

static bool follows_space(const struct cleaning *c)
{
    return c->to == c->start || c->to[-1] == ' ';
}

/* Copies printable ASCII in lower case, up to the first byte that needs thought. */
static void copy_plain(struct cleaning *c)
{
    const size_t width = sizeof(byte_vector);
    const char *at = c->at;
    char *to = c->to;
    uint64_t after_space = follows_space(c);
    size_t count;

    _Static_assert(sizeof(byte_vector) <= CLEAN_SLACK, "a load may start at the end of the text");
    do {
        byte_vector bytes = byte_vector_load(at);
        byte_vector lower = bytes | ((bytes >= 'A') & (bytes <= 'Z') & ('a' - 'A'));
        uint64_t spaces = byte_vector_bits(bytes == ' ');
        size_t left = (size_t)(c->end - at);
        /* The bytes are signed, so those beyond ASCII are below the space too. */
        uint64_t stops = byte_vector_bits((bytes < ' ') | (bytes == '#') | (bytes == 0x7F))
            | (spaces & (spaces << 1 | after_space)) | (uint64_t)1 << (left < width ? left : width);

        memcpy(to, &lower, width);
        after_space = spaces >> (width - 1);
        if (stops != (uint64_t)1 << width) {
            count = (size_t)__builtin_ctzll(stops);
            break;
        }
        at += width;
        to += width;
    } while (true);
    c->at = at + count;
    c->to = to + count;
}

static void put_visible(struct cleaning *c, int32_t code, enum character_class class)
{
    if (class == CHARACTER_MARK) {
        c->nmarks = c->to == c->marks_end ? c->nmarks + 1 : 1;
        if (c->nmarks > MAX_MARKS)
            return;
    }
    code = character_lower(code);
    c->may_compose |= may_change_in_nfc(code);
    c->to += utf8proc_encode_char(code, (uint8_t *)c->to);
    if (class == CHARACTER_MARK)
        c->marks_end = c->to;
}

static bool copy_emoji(struct cleaning *c)
{
    size_t len = (size_t)(emoji_end(c->at, c->end) - c->at);

    c->to = mempcpy(c->to, c->at, len);
    c->at += len;
    return len > 0;
}

/* The digit of a keycap has gone out as plain text by the time that its selector is seen. */
static bool continues_keycap(const struct cleaning *c)
{
    return c->to > c->start && c->at[-1] == c->to[-1] && emoji_end(c->at - 1, c->end) > c->at;
}

static bool clean_character(struct cleaning *c)
{
    struct rune rune = utf8_decode(c->at, c->end);

    if (rune.code == UTF8_INVALID)
        return false;
    /* Latin-1's letters, which cover Spanish: a capital is 0x20 below its small letter. */
    if (rune.code >= 0xC0 && rune.code <= 0xFF) {
        *c->to++ = c->at[0];
        *c->to++ = (char)(c->at[1] | (rune.code != 0xD7 && rune.code != 0xDF ? 0x20 : 0));
        c->at += 2;
        return true;
    }
    if (copy_emoji(c))
        return true;

    enum character_class class = character_class(rune.code);

    if (class == CHARACTER_SPACE || class == CHARACTER_LINE_BREAK) {
        if (!follows_space(c))
            *c->to++ = ' ';
    } else if (class == CHARACTER_INVISIBLE) {
        if (rune.code == EMOJI_SELECTOR && continues_keycap(c))
            c->to = mempcpy(c->to, c->at, rune.len);
    } else if (rune.code != '#') {
        put_visible(c, rune.code, class);
    }
    c->at += rune.len;
    return true;
}

static bool clean_visible(struct span text, struct buffer *out)
{
    size_t start = out->len;
    /* A small letter can be a byte longer than its two-byte capital. */
    char *room = buffer_reserve(out, text.len + text.len / 2 + CLEAN_SLACK);
    struct cleaning c = {.at = text.data, .end = span_end(text), .start = room, .to = room};

    while (c.at < c.end) {
        copy_plain(&c);
        if (c.at < c.end && !clean_character(&c))
            return false;
    }
    out->len += (size_t)(c.to - room) - (c.to > room && c.to[-1] == ' ');
    if (c.may_compose)
        compose_from(out, start);
    return true;
}

bool clean_text(struct span text, struct buffer *out)
{
    if (!may_look_different(text))
        return clean_visible(text, out);
    struct visible visible = {0};
    bool ok =
        utf8_valid_prefix(text) == text.len && clean_visible(visible_text(&visible, text), out);

    visible_free(&visible);
    return ok;
}
