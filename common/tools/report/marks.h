/* Why a post got its verdict: the words marked in its text, and the weights behind them. */
#ifndef COMMON_TOOLS_REPORT_MARKS_H
#define COMMON_TOOLS_REPORT_MARKS_H

#include "common/tools/report/post.h"

/* Marks the post's spans by category or, if it has none, the words among its strongest reasons.
 * `with_weights` is for researchers: words that speak against the verdict are marked too, and the
 * reasons are listed under the text. */
void put_marked_text(struct page page, const struct subject *subject, const struct shown_post *post,
                     bool with_weights);

#endif
