/* Tells when posts are copies, such as "RT @juan: ¡Qué calor! https://t.co/x" and "qué calor". */
#ifndef COMMON_LANGUAGE_TEXT_COPIES_H
#define COMMON_LANGUAGE_TEXT_COPIES_H

#include "common/language/text/tokenize.h"

/* Equal for texts that differ only in retweet marks, mentions, links, case, spaces or punctuation;
 * never 0. The text is valid UTF-8, and the tokens are scratch space. */
uint64_t copy_key(struct span text, struct tokens *tokens);

#endif
