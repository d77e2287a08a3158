/* The review queue: the posts without a label, worst first. queue.js brings it to life. */
#ifndef COMMON_TOOLS_REPORT_QUEUE_H
#define COMMON_TOOLS_REPORT_QUEUE_H

#include "common/tools/report/entry.h"
#include "common/tools/report/groups.h"
#include "common/tools/report/shortlist.h"

struct queue {
    struct subject *subject;
    struct entry_writer entries;
    struct shortlist posts;
    struct groups authors, days;
    size_t *answers; /* by output: the posts that got it */
    size_t flagged, noted;
    struct buffer scratch;
};

void queue_open(struct queue *queue, struct subject *subject, const char *title, size_t limit,
                bool with_weights);

/* Takes the current row. */
MUST_USE bool queue_add_row(struct queue *queue, struct error *err);

void queue_put(struct page page, struct queue *queue);

/* Accepts a zeroed struct. */
void queue_close(struct queue *queue);

#endif
