/* A text's tokens without analysis: cut by the shared tokeniser, and put in lower case. */
#ifndef COMMON_LANGUAGE_PLAIN_H
#define COMMON_LANGUAGE_PLAIN_H

#include "common/language/post.h"
#include "common/language/text/tokenize.h"

/* Meant to be reused from text to text. A zeroed struct is empty and ready. */
struct plain_tokens {
    struct post_token *items;
    size_t capacity;
    struct tokens cut;
    struct buffer words;
};

/* Gives the post the text's tokens, which borrow the text and are valid until the next call. */
void plain_tokens_make(struct plain_tokens *plain, struct span text, struct post *post);

void plain_tokens_free(struct plain_tokens *plain);

#endif
