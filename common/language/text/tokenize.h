/* The one tokeniser, for posts as people type them:
 *
 *     ¡¡@ana eres un p3nd*jo!! :( #YaBasta 3.5 👍🏽 https://t.co/x
 *     ¡¡ | @ana | eres | un | p3nd*jo | !! | :( | #YaBasta | 3.5 | 👍🏽 | https://t.co/x
 *
 * It only cuts: tokens are pieces of the text, unchanged. White space is dropped, and so are
 * invisible characters, except inside words and emoji. */
#ifndef COMMON_LANGUAGE_TEXT_TOKENIZE_H
#define COMMON_LANGUAGE_TEXT_TOKENIZE_H

#include "common/base/span.h"

enum token_kind {
    TOKEN_WORD, /* letters, with any digits and masks among them */
    TOKEN_HASHTAG,
    TOKEN_NUMBER,
    TOKEN_MENTION,
    TOKEN_LINK, /* e-mail addresses too */
    TOKEN_EMOJI,
    TOKEN_EMOTICON,
    TOKEN_PUNCTUATION, /* a mark or a run of the same mark */
    TOKEN_SYMBOL,      /* likewise */
};

struct token {
    struct span text;
    enum token_kind kind;
    bool starts_line; /* a line break comes between it and the token before */
};

/* Meant to be reused from text to text. A zeroed struct is empty and ready. */
struct tokens {
    struct token *items;
    size_t count;
    size_t capacity;
    size_t most; /* unless this is 0, the middle of a text is dropped to keep within it */
};

/* Replaces the tokens with those of text, in linear time. Invalid bytes become symbols. */
void tokenize(struct span text, struct tokens *tokens);

void tokens_free(struct tokens *tokens);

#endif
