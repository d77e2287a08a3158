/* Another run's verdicts on the same labelled rows, for a paired comparison. Rows are matched by
 * id, in any order; those that share an id, or have none, are matched in their order. */
#ifndef COMMON_TOOLS_METRICS_RIVAL_H
#define COMMON_TOOLS_METRICS_RIVAL_H

#include "common/tools/metrics/bootstrap.h"
#include "common/tools/metrics/predictions.h"

struct rival;

/* `ours` is the stream that it will be compared with. Returns NULL on failure. */
struct rival *rival_load(const char *path, const char *prefix, const struct stream *ours,
                         struct error *err);

/* Pairs our current row with the rival's. */
MUST_USE bool rival_pair(struct rival *rival, const struct prediction *prediction,
                         struct error *err);

/* Fails if any of the rival's rows was left without a pair. */
MUST_USE bool rival_compare(const struct rival *rival, uint64_t seed, struct comparison *result,
                            struct error *err);

/* Accepts NULL. */
void rival_free(struct rival *rival);

#endif
