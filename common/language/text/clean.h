/* The paper's clean-up: lower case, one space between words, no # sign. The result is in NFC and
 * has no invisible characters, except those that hold an emoji together.
 *
 *     "  #YaBasta,\tIMB<U+200B>E<U+0301>CIL "  ->  "yabasta, imbécil" */
#ifndef COMMON_LANGUAGE_TEXT_CLEAN_H
#define COMMON_LANGUAGE_TEXT_CLEAN_H

#include "common/base/buffer.h"

enum {
    CLEAN_SLACK = 16,
    /* Putting marks in order takes quadratic time, so a longer run is cut. No language needs
     * more: it is the limit of Unicode's Stream-Safe Text Format (UAX #15). */
    CLEAN_MAX_MARKS = 30,
};

/* Appends the cleaned text, in linear time. CLEAN_SLACK bytes after text must be loadable.
 * Returns false, and appends nothing, if text is not UTF-8. */
MUST_USE bool clean_text(struct span text, struct buffer *out);

#endif
