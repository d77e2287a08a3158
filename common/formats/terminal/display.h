/* An explained verdict for a person at a terminal:
 *
 *     aggressive 0.97  @ana eres un idiota
 *                      idiota +1.25  eres +0.31  lf.feelings.insult +0.2 */
#ifndef COMMON_FORMATS_TERMINAL_DISPLAY_H
#define COMMON_FORMATS_TERMINAL_DISPLAY_H

#include "common/learning/core/result.h"
#include "common/learning/core/task.h"

/* Appends the lines but the last line end. Unless NO_COLOR is set, the words that counted most are
 * red if they raised the score and green if they lowered it. */
void display_verdict(struct buffer *out, const struct task *task, const struct post *post,
                     const struct result *result);

/* The same for a moderator, in the task of moderation.h: the post after `heading`, with its marks
 * in colour, and then each marked phrase with its category. In Spanish if the locale is. */
void display_marked(struct buffer *out, const struct post *post, const struct result *result,
                    struct span heading);

/* "3 of 120 posts flagged", and a newline. */
void display_count(struct buffer *out, size_t nflagged, size_t nposts);

#endif
