/* A result's marks as cells. Each function appends a tab and then its cell. */
#ifndef COMMON_FORMATS_STREAM_MARK_CELLS_H
#define COMMON_FORMATS_STREAM_MARK_CELLS_H

#include "common/learning/core/result.h"

/* "0-14:threat 16-22:insult", in code points. */
void put_spans(struct buffer *out, const struct post *post, const struct result *result);

/* "threat: Te voy a matar; insult: cabrón". */
void put_phrases(struct buffer *out, const struct result *result);

/* "** *** * *****, ******": as many code points as the raw text. */
void put_masked(struct buffer *out, const struct post *post, const struct result *result);

#endif
