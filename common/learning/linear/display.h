/* An explained verdict for a person at a terminal:
 *
 *     aggressive 0.97  @ana eres un idiota
 *                      idiota +1.25  eres +0.31  lf.feelings.insult +0.2 */
#ifndef COMMON_LEARNING_LINEAR_DISPLAY_H
#define COMMON_LEARNING_LINEAR_DISPLAY_H

#include "common/learning/core/verdict.h"
#include "common/learning/linear/reasons.h"

/* Appends both lines but the last line end. With `colour`, the words of text that counted most
 * are red if they raised the score and green if they lowered it. */
void display_verdict(struct buffer *out, struct verdict verdict, struct span text,
                     const struct words *words, const struct reasons *reasons, bool colour);

#endif
