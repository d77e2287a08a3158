/* A token reduced to the spelling under which it is looked up:
 *
 *     IMBÉCIL, ｉｍｂéｃｉｌ, imb<U+200B>écil, іmbécil (Cyrillic і)  ->  imbécil
 *     noooooo -> nooo      !!!!! -> !!      :))) -> :)      🤦🏽‍♂️ -> 🤦      @ana ->
 * @user */
#ifndef COMMON_LANGUAGE_TEXT_SPELLING_H
#define COMMON_LANGUAGE_TEXT_SPELLING_H

#include "common/base/bytemask.h"
#include "common/language/text/tokenize.h"

enum { SPELLING_MAX = 63 };

/* A short text held by value. What does not fit is cut off, between characters. */
struct spelling {
    char text[SPELLING_MAX];
    uint8_t len;
};

/* What was lost in reducing a token. */
struct typing {
    uint16_t capitals;
    bool opens_with_capital;
    bool has_small_letters;
    bool has_look_alikes;
    bool has_invisibles;
};

struct typing spelling_of_token(const struct token *token, struct spelling *spelling);

/* The same for the usual word, short and of ASCII letters, with no loop; false for any other.
 * 17 bytes of the word must be readable. */
ALWAYS_INLINE bool spell_ascii_word(struct span word, struct spelling *spelling,
                                    struct typing *typing)
{
    byte_vector bytes = byte_vector_load(word.data), lower = bytes | 0x20;
    uint64_t within = ((uint64_t)1 << (word.len < 17 ? word.len : 17)) - 1;
    uint64_t letters = byte_vector_bits((lower >= 'a') & (lower <= 'z'));
    uint64_t repeats =
        byte_vector_bits(lower == (byte_vector_load(word.data + 1) | 0x20)) & within >> 1;
    uint64_t capitals = byte_vector_bits(bytes != lower) & within;

    if ((within & ~letters) != 0 || (repeats & repeats >> 1) != 0)
        return false;
    memcpy(spelling->text, &lower, sizeof lower);
    spelling->len = word.len;
    *typing = (struct typing){.capitals = __builtin_popcountll(capitals),
                              .opens_with_capital = capitals & 1,
                              .has_small_letters = capitals != within};
    return true;
}

void spelling_append(struct spelling *spelling, struct span text);

static inline struct span spelling_span(const struct spelling *spelling)
{
    return (struct span){spelling->text, spelling->len};
}

static inline struct spelling spelling_from(struct span text)
{
    struct spelling spelling;

    spelling.len = 0;
    spelling_append(&spelling, text);
    return spelling;
}

/* So many digits may be someone's telephone or account, and are read only as a class. */
enum { PRIVATE_DIGITS = 6 };

static inline size_t count_digits(struct span text)
{
    size_t count = 0;

    for (size_t i = 0; i < text.len; i++)
        count += is_ascii_digit(text.data[i]);
    return count;
}

/* The word with its last `cut` bytes replaced by `ending`. */
static inline struct spelling spelling_reended(struct span word, size_t cut, const char *ending)
{
    struct spelling spelling = spelling_from((struct span){word.data, word.len - cut});

    spelling_append(&spelling, span_of(ending));
    return spelling;
}

#endif
