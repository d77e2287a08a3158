/* The report's charts. Each writes its own section, of a size that no input can raise. */
#ifndef COMMON_TOOLS_REPORT_CHARTS_H
#define COMMON_TOOLS_REPORT_CHARTS_H

#include "common/base/error.h"
#include "common/tools/metrics/curve.h"
#include "common/tools/report/page.h"

/* The precision and recall are those of the verdicts. */
void chart_precision_recall(struct page page, const struct levels *levels, double precision,
                            double recall);

/* With classes, a probability promises that the verdict is right. */
void chart_calibration(struct page page, const struct levels *levels, bool binary);

/* The top of a file that infogain wrote. */
MUST_USE bool chart_gains(struct page page, const char *path, struct error *err);

#endif
