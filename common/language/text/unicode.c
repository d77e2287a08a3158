#include "common/language/text/unicode.h"

#include <utf8proc.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"

static bool is_latin_letter(int32_t code)
{
    return (uint32_t)((code | 0x20) - 'a') < 26
        || (code >= 0xC0 && code <= 0x24F && code != 0xD7 && code != 0xF7);
}

static bool is_emoji_tag(int32_t code)
{
    return code >= 0xE0020 && code <= 0xE007F;
}

static enum character_class class_of_category(int category)
{
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO)
        return CHARACTER_LETTER;
    if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME)
        return CHARACTER_MARK;
    if (category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO)
        return CHARACTER_PUNCTUATION;
    if (category == UTF8PROC_CATEGORY_ZS)
        return CHARACTER_SPACE;
    if (category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP)
        return CHARACTER_LINE_BREAK;
    if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF)
        return CHARACTER_INVISIBLE;
    return CHARACTER_SYMBOL;
}

enum character_class character_class(int32_t code)
{
    enum { NEXT_LINE = 0x85, BRAILLE_BLANK = 0x2800 };

    if (code == UTF8_INVALID)
        return CHARACTER_SYMBOL;
    if (is_latin_letter(code))
        return CHARACTER_LETTER;
    if (code >= '0' && code <= '9')
        return CHARACTER_DIGIT;
    if (code == ' ' || code == '\t' || code == BRAILLE_BLANK)
        return CHARACTER_SPACE;
    if ((code >= '\n' && code <= '\r') || code == NEXT_LINE)
        return CHARACTER_LINE_BREAK;

    const utf8proc_property_t *property = utf8proc_get_property(code);

    /* Unicode calls the copyright and trade marks pictographs; readers do not. */
    if ((property->boundclass == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC && code > 0x2122)
        || is_regional_indicator(code) || is_skin_tone(code)
        || (code >= 0x1FA70 && code <= 0x1FAFF))
        return CHARACTER_EMOJI;
    return property->ignorable ? CHARACTER_INVISIBLE : class_of_category(property->category);
}

int32_t character_lower(int32_t code)
{
    if (code < 0x80)
        return code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
    return utf8proc_tolower(code);
}

struct span character_encode(int32_t code, char bytes[static 4])
{
    return (struct span){bytes, (size_t)utf8proc_encode_char(code, (uint8_t *)bytes)};
}

bool joins_previous(int32_t code)
{
    return code >= 0x300
        && ((code > 0x1160 && code <= 0x11FF) || character_class(code) == CHARACTER_MARK);
}

bool may_change_in_nfc(int32_t code)
{
    /* Neither Latin letters nor dashes, quotation marks and the ellipsis ever do. */
    if (code < 0x300 || (code >= 0x2010 && code <= 0x2027))
        return false;

    const utf8proc_property_t *property = utf8proc_get_property(code);

    return (property->decomp_seqindex != UINT16_MAX && property->decomp_type == 0)
        || joins_previous(code);
}

void compose_from(struct buffer *out, size_t start)
{
    const utf8proc_option_t nfc = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    const uint8_t *text = (const uint8_t *)out->data + start;
    utf8proc_ssize_t len = (utf8proc_ssize_t)(out->len - start);
    /* No character decomposes into more than two code points for each of its bytes. */
    int32_t *codes = reallocate(NULL, 2 * (size_t)len + 1, sizeof *codes);

    len = utf8proc_reencode(codes, utf8proc_decompose(text, len, codes, 2 * len, nfc), nfc);
    out->len = start;
    buffer_append(out, codes, (size_t)len);
    free(codes);
}

static struct rune peek(const char *at, const char *end)
{
    return at < end ? utf8_decode(at, end) : (struct rune){UTF8_INVALID, 0};
}

/* Anything that the selector asks to be drawn as an emoji, such as a keycap or "‼". */
static const char *selected_emoji_end(const char *at, const char *end)
{
    struct rune base = peek(at, end);
    const char *after = at + base.len;
    struct rune next = peek(after, end);
    bool selected = next.code == EMOJI_SELECTOR;

    if (selected) {
        after += next.len;
        next = peek(after, end);
    }
    if (base.code == '#' || base.code == '*' || (base.code >= '0' && base.code <= '9'))
        return next.code == KEYCAP ? after + next.len : at;
    return selected && base.code > 0x7F
            && utf8proc_get_property(base.code)->boundclass
                == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC
        ? after
        : at;
}

const char *emoji_end(const char *at, const char *end)
{
    struct rune first = peek(at, end);

    if (character_class(first.code) != CHARACTER_EMOJI)
        return selected_emoji_end(at, end);
    at += first.len;
    if (is_regional_indicator(first.code))
        return is_regional_indicator(peek(at, end).code) ? at + first.len : at;
    for (;;) {
        struct rune next = peek(at, end);

        if (next.code == ZERO_WIDTH_JOINER) {
            struct rune joined = peek(at + next.len, end);

            if (character_class(joined.code) != CHARACTER_EMOJI)
                return at;
            at += joined.len;
        } else if (next.code != EMOJI_SELECTOR && !is_skin_tone(next.code)
                   && !is_emoji_tag(next.code)) {
            return at;
        }
        at += next.len;
    }
}
