/* A stream of predictions as one HTML page, with nothing to fetch: see report(1). */
#ifndef COMMON_TOOLS_REPORT_REPORT_H
#define COMMON_TOOLS_REPORT_REPORT_H

#include "common/formats/stream/stream.h"
#include "common/tools/report/page.h"

enum { REPORT_MISTAKES = 15, REPORT_QUEUE = 20000, REPORT_MAX_POSTS = 100000 };

struct report_options {
    const char *prefix;
    const char *title;       /* may be NULL */
    const char *infogain;    /* a path; may be NULL */
    const char *label_names; /* "NO,YES"; may be NULL */
    size_t top;              /* posts in each list; 0 for the defaults above */
    enum page_language language;
    bool weights; /* in the queue too */
};

/* Appends the page, or on failure nothing. */
MUST_USE bool report_write(struct stream *in, const struct report_options *options,
                           struct buffer *out, struct error *err);

#endif
