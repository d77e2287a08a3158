/* One post as the report shows it: its probability, its text with the words that moved the
 * verdict marked, and its reasons. */
#ifndef COMMON_TOOLS_REPORT_POST_H
#define COMMON_TOOLS_REPORT_POST_H

#include "common/tools/metrics/predictions.h"

enum post_field { POST_ID, POST_TEXT, POST_NOTE, POST_REASONS, POST_FIELDS };

/* Any of them may be NO_COLUMN. */
struct post_columns {
    uint32_t fields[POST_FIELDS];
};

struct shown_post {
    struct prediction prediction;
    size_t row;
    struct buffer fields[POST_FIELDS]; /* unescaped, and only as much as can be shown */
};

struct post_columns post_columns_find(const struct stream *in, const char *prefix);

/* Copies the current row into a zeroed post. */
void post_read(struct shown_post *post, const struct stream *in, const struct post_columns *columns,
               const struct prediction *prediction);

/* Appends an <li>. */
void post_put(struct buffer *page, const struct shown_post *post, bool has_probability);

void post_free(struct shown_post *post);

#endif
