/* Another run's verdicts on the same labelled rows, for a paired comparison. Rows are matched by
 * id, in any order; those that share an id, or have none, are matched in their order. */
#ifndef COMMON_TOOLS_METRICS_RIVAL_H
#define COMMON_TOOLS_METRICS_RIVAL_H

#include "common/tools/metrics/answers.h"

/* Copies the other's predictions into our answers, as their `rival`, for `count` of our
 * questions. Fails unless both have the same labelled rows, with the same labels. */
MUST_USE bool rival_pair(struct answers *ours, size_t first, size_t count,
                         const struct answers *other, struct error *err);

#endif
