#include "common/learning/bert/charmap.h"

#include <utf8proc.h>

#include "common/base/utf8.h"

enum {
    UNIT_BYTES = sizeof(uint32_t),
    MAX_REPLACEMENT = 256,
    MAX_WHOLE_GRAPHEME = 5, /* bytes; `tokenizers` rewrites longer ones a character at a time */
};

static const uint32_t IS_VALUE = 1U << 31, HAS_VALUE = 1U << 8;

static struct span replacements_of(struct span charmap)
{
    return span_after(charmap, UNIT_BYTES + (size_t)load_u32(charmap.data));
}

bool charmap_is_sound(struct span charmap)
{
    if (charmap.len < UNIT_BYTES || load_u32(charmap.data) > charmap.len - UNIT_BYTES)
        return false;
    for (struct span rest = replacements_of(charmap); rest.len > 0;)
        if (span_cut(&rest, '\0').len > MAX_REPLACEMENT)
            return false;
    return true;
}

/* Outside the trie lies a unit that matches no byte and points past every replacement. */
static uint32_t unit_at(struct span charmap, size_t node)
{
    return node < load_u32(charmap.data) / UNIT_BYTES
        ? load_u32(charmap.data + (node + 1) * UNIT_BYTES)
        : UINT32_MAX;
}

static size_t children_offset(uint32_t unit)
{
    return (size_t)(unit >> 10) << (unit & 1U << 9 ? 8 : 0);
}

/* Appends the replacement for the shortest prefix of key that has one. Like `tokenizers`, and
 * unlike SentencePiece, it then takes the whole key as replaced. */
static bool replace(struct span charmap, struct span key, struct buffer *out)
{
    struct span replacements = replacements_of(charmap);
    size_t node = children_offset(unit_at(charmap, 0));

    for (size_t i = 0; i < key.len && key.data[i] != '\0'; i++) {
        unsigned char byte = (unsigned char)key.data[i];
        uint32_t unit = unit_at(charmap, node ^ byte);

        if ((unit & (IS_VALUE | 0xFF)) != byte)
            return false;
        node ^= byte ^ children_offset(unit);
        if (unit & HAS_VALUE) {
            size_t start = unit_at(charmap, node) & ~IS_VALUE;

            if (start >= replacements.len)
                return false;
            replacements = span_after(replacements, start);
            buffer_put(out, span_cut(&replacements, '\0'));
            return true;
        }
    }
    return false;
}

static size_t grapheme_length(struct span text)
{
    struct rune last = utf8_decode(text.data, span_end(text));
    utf8proc_int32_t state = 0;
    size_t len = last.len;

    while (len < text.len) {
        struct rune next = utf8_decode(text.data + len, span_end(text));

        if (utf8proc_grapheme_break_stateful(last.code, next.code, &state))
            break;
        len += next.len;
        last = next;
    }
    return len;
}

static void replace_characters(struct span charmap, struct span text, struct buffer *out)
{
    while (text.len > 0) {
        struct span character = {text.data, utf8_decode(text.data, span_end(text)).len};

        if (!replace(charmap, character, out))
            buffer_put(out, character);
        text = span_after(text, character.len);
    }
}

void charmap_apply(struct span charmap, struct span text, struct buffer *out)
{
    while (text.len > 0) {
        struct span grapheme = {text.data, grapheme_length(text)};

        if (grapheme.len > MAX_WHOLE_GRAPHEME || !replace(charmap, grapheme, out))
            replace_characters(charmap, grapheme, out);
        text = span_after(text, grapheme.len);
    }
}
