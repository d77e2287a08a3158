/* How sure a metric is, by the bootstrap. */
#ifndef COMMON_TOOLS_METRICS_ESTIMATE_H
#define COMMON_TOOLS_METRICS_ESTIMATE_H

#include "common/tools/metrics/bootstrap.h"
#include "common/tools/metrics/scores.h"

/* Our lead is our metric less the rival's, on the rows that both answered. */
enum estimated { OUR_METRIC, OUR_LEAD };

struct estimate focus_estimate(const struct focus *focus, enum estimated what, uint64_t seed);

#endif
