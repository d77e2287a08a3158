/* The report's figures, as inline SVG and tables. Each has a size that no input can raise. */
#ifndef COMMON_TOOLS_REPORT_CHARTS_H
#define COMMON_TOOLS_REPORT_CHARTS_H

#include "common/tools/metrics/curve.h"
#include "common/tools/metrics/predictions.h"

enum { SPREAD_BINS = 20 };

/* Posts by probability and verdict. */
struct spread {
    size_t posts[SPREAD_BINS][2];
};

void chart_confusion(struct buffer *page, const struct confusion *counts);
void chart_precision_recall(struct buffer *page, const struct scoreboard *scoreboard);
void chart_calibration(struct buffer *page, const struct reliability *reliability);
void chart_spread(struct buffer *page, const struct spread *spread);

/* The top of a file that infogain wrote. */
MUST_USE bool chart_gains(struct buffer *page, const char *path, struct error *err);

#endif
