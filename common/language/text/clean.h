/* The paper's clean-up, of the text that a person would see (visible.h): lower case, one space
 * between words, no # sign. The result is in NFC and has no invisible characters, except those that
 * hold an emoji together.
 *
 *     "  #YaBasta,\tIMB<U+200B>E<U+0301>CIL "  ->  "yabasta, imbécil" */
#ifndef COMMON_LANGUAGE_TEXT_CLEAN_H
#define COMMON_LANGUAGE_TEXT_CLEAN_H

#include "common/base/buffer.h"

enum { CLEAN_SLACK = 16 };

/* Appends the cleaned text, in linear time. CLEAN_SLACK bytes after text must be loadable.
 * Returns false, and appends nothing, if text is not UTF-8. */
MUST_USE bool clean_text(struct span text, struct buffer *out);

#endif
