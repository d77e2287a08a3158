/* Putting data into a page so that it stays data. */
#ifndef COMMON_TOOLS_REPORT_HTML_H
#define COMMON_TOOLS_REPORT_HTML_H

#include "common/base/buffer.h"

extern const char REPORT_STYLE[];

/* For an element's contents or a quoted attribute. Invalid bytes and control characters, other
 * than tab and line breaks, become U+FFFD. */
void html_put_text(struct buffer *page, struct span text);

/* The same, cut to about `limit` bytes and an ellipsis. */
void html_put_clipped(struct buffer *page, struct span text, size_t limit);

/* The longest start of text, of at most `limit` bytes, that splits no character. */
struct span clip_text(struct span text, size_t limit);

/* With thousands marked: 1,234,567. */
void html_put_count(struct buffer *page, size_t count);

#endif
