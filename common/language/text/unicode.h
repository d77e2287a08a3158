/* What a character is to us: utf8proc's properties, behind a fast path for Latin text. */
#ifndef COMMON_LANGUAGE_TEXT_UNICODE_H
#define COMMON_LANGUAGE_TEXT_UNICODE_H

#include "common/base/buffer.h"

enum character_class {
    CHARACTER_SYMBOL, /* whatever is none of the others, invalid bytes too */
    CHARACTER_LETTER,
    CHARACTER_DIGIT, /* 0 to 9 only */
    CHARACTER_MARK,  /* combines with the character before it */
    CHARACTER_PUNCTUATION,
    CHARACTER_EMOJI,
    CHARACTER_SPACE,
    CHARACTER_LINE_BREAK,
    CHARACTER_INVISIBLE, /* controls, joiners, variation selectors, fillers */
};

enum { ZERO_WIDTH_JOINER = 0x200D, EMOJI_SELECTOR = 0xFE0F, KEYCAP = 0x20E3 };

enum character_class character_class(int32_t code);

int32_t character_lower(int32_t code);

/* The UTF-8 of a character, in `bytes`. */
struct span character_encode(int32_t code, char bytes[static 4]);

/* Putting marks in order takes quadratic time, so a longer run is cut. No language needs more: it
 * is the limit of Unicode's Stream-Safe Text Format (UAX #15). */
enum { MAX_MARKS = 30 };

/* Whether it may compose with the character before it: a mark, or a Hangul jamo. */
bool joins_previous(int32_t code);

/* Errs towards yes. */
bool may_change_in_nfc(int32_t code);

/* Replaces all that follows `start` with its NFC. It is valid UTF-8. */
void compose_from(struct buffer *out, size_t start);

static inline bool is_skin_tone(int32_t code)
{
    return code >= 0x1F3FB && code <= 0x1F3FF;
}

/* Two of these make a flag. */
static inline bool is_regional_indicator(int32_t code)
{
    return code >= 0x1F1E6 && code <= 0x1F1FF;
}

/* The end of the emoji sequence that starts at `at` (with its skin tones, joiners and tags; a
 * flag; a keycap), or `at` itself if none starts there. */
const char *emoji_end(const char *at, const char *end);

#endif
