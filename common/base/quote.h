/* A text as one value of another format. Each appends to `out`. */
#ifndef COMMON_BASE_QUOTE_H
#define COMMON_BASE_QUOTE_H

#include "common/base/buffer.h"

/* RFC 4180, in quotes only where needed. */
void quote_csv(struct buffer *out, struct span text);

/* The same, with an apostrophe before what a spreadsheet would run as a formula, whichever of
 * comma, semicolon and tab it splits at. */
void quote_csv_safely(struct buffer *out, struct span text);

/* A cell that quote_csv_safely wrote, once unquoted, without those apostrophes. */
void csv_unguard(struct buffer *out, struct span cell);

void quote_json(struct buffer *out, struct span text);
void quote_arff(struct buffer *out, struct span text);

#endif
