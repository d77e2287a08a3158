/* A stream of predictions as one HTML page, with no script and nothing to fetch: see report(1). */
#ifndef COMMON_TOOLS_REPORT_REPORT_H
#define COMMON_TOOLS_REPORT_REPORT_H

#include "common/formats/stream/stream.h"

enum { REPORT_MISTAKES = 15, REPORT_QUEUE = 200, REPORT_MAX_POSTS = 5000 };

struct report_options {
    const char *prefix;
    const char *title;    /* may be NULL */
    const char *infogain; /* a path; may be NULL */
    size_t top;           /* posts in each list; 0 for the defaults above */
};

/* Appends the page, or on failure nothing. */
MUST_USE bool report_write(struct stream *in, const struct report_options *options,
                           struct buffer *page, struct error *err);

#endif
