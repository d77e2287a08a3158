/* The report on rows that have a label: scores, figures and the most confident mistakes. */
#ifndef COMMON_TOOLS_REPORT_EVALUATION_H
#define COMMON_TOOLS_REPORT_EVALUATION_H

#include "common/tools/metrics/scores.h"
#include "common/tools/report/shortlist.h"

enum mistake { FALSE_ALARM, MISS, WRONG_CLASS, NMISTAKES };

struct evaluation {
    struct subject *subject;
    const char *prefix;
    struct answers answers; /* has no rows if none had a label */
    struct answers_reader reader;
    struct focus focus;
    struct shortlist mistakes[NMISTAKES];
};

void evaluation_open(struct evaluation *evaluation, struct subject *subject, const char *prefix,
                     size_t limit);

/* Whether the current row has a label that the predictor answers. */
bool evaluation_wants_row(const struct evaluation *evaluation);

/* Takes such a row. As in evaluate, classes need not have a probability each. */
MUST_USE bool evaluation_add_row(struct evaluation *evaluation, struct error *err);

/* These two need at least one row. */
MUST_USE bool evaluation_finish(struct evaluation *evaluation, struct error *err);
void evaluation_put(struct page page, struct evaluation *evaluation);

/* Accepts a zeroed struct. */
void evaluation_close(struct evaluation *evaluation);

#endif
