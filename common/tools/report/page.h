/* Writing HTML in two languages, so that data stays data. */
#ifndef COMMON_TOOLS_REPORT_PAGE_H
#define COMMON_TOOLS_REPORT_PAGE_H

#include "common/base/buffer.h"

enum page_language { PAGE_ENGLISH, PAGE_SPANISH };

enum { NAME_BYTES = 100 };

struct page {
    struct buffer *out;
    enum page_language language;
};

/* Our own markup and words, never the user's. Once it is formatted, each "{English|Spanish}" in it
 * becomes one or the other. */
void page_say(struct page page, const char *format, ...) PRINTF_LIKE(2);

/* The user's text, for an element's contents or a quoted attribute. Invalid bytes and control
 * characters, other than tab and line breaks, become U+FFFD. */
void page_put_text(struct page page, struct span text);

/* The same, cut to about `limit` bytes and an ellipsis. */
void page_put_clipped(struct page page, struct span text, size_t limit);

/* The same for a name that is still escaped as in the stream, cut to NAME_BYTES. */
void page_put_name(struct page page, struct span cell);

/* For a quoted attribute, from which decodeURIComponent gets back every character. */
void page_put_encoded(struct page page, struct span text);

/* A heading, and a remark under it. The caller closes the section. */
void page_open_section(struct page page, const char *title, const char *remark);

/* One figure in a <dl>. */
void page_put_tile(struct page page, const char *name, const char *figure, const char *remark);

/* The longest start of text, of at most `limit` bytes, that splits no character. */
struct span clip_text(struct span text, size_t limit);

/* For arguments: counted(1234).text is "1,234", in Mexico too. */
struct figure {
    char text[96];
};

struct figure counted(size_t count);
struct figure figure_of(const char *format, ...) PRINTF_LIKE(1);

#endif
