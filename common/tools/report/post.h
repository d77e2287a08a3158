/* A post that the report has kept, and the parts of its entry in a list. */
#ifndef COMMON_TOOLS_REPORT_POST_H
#define COMMON_TOOLS_REPORT_POST_H

#include "common/tools/report/subject.h"

/* It takes one allocation, of `size` bytes, which free() releases. */
struct shown_post {
    size_t size, row;
    size_t head; /* that its label and its reasons belong to */
    double rank; /* not finite if it has none */
    enum note note;
    bool flagged;
    bool is_cut;                     /* at POST_TEXT_BYTES */
    struct span fields[POST_FIELDS]; /* unescaped */
    uint32_t choices[];              /* by head */
};

/* Copies the current row. The caller sets the rank, and whether it is flagged. */
struct shown_post *post_copy(const struct subject *subject, size_t head, bool with_reasons);

/* A probability as a percentage, and a score as it is. */
void post_put_rank(struct page page, const struct subject *subject, const struct shown_post *post);

/* The author, the date, the id and any note, for <p class="about">. */
void post_put_source(struct page page, const struct shown_post *post);

#endif
