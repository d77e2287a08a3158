/* A token reduced to the spelling under which it is looked up:
 *
 *     IMBÉCIL, ｉｍｂéｃｉｌ, imb<U+200B>écil, іmbécil (Cyrillic і)  ->  imbécil
 *     noooooo -> nooo      !!!!! -> !!      :))) -> :)      🤦🏽‍♂️ -> 🤦      @ana ->
 * @user */
#ifndef COMMON_TEXT_SPELLING_H
#define COMMON_TEXT_SPELLING_H

#include "common/text/tokenize.h"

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

/* The word with its last `cut` bytes replaced by `ending`. */
static inline struct spelling spelling_reended(struct span word, size_t cut, const char *ending)
{
    struct spelling spelling = spelling_from((struct span){word.data, word.len - cut});

    spelling_append(&spelling, span_of(ending));
    return spelling;
}

#endif
