/* The percentile bootstrap for the F1 of the aggressive class (Efron and Tibshirani 1993).
 *
 * F1 depends only on how many rows fall in each cell of the confusion matrix, so drawing n rows
 * with replacement is drawing the cells from a multinomial. That is exact, and takes time in the
 * square root of n instead of n. */
#ifndef COMMON_TOOLS_METRICS_BOOTSTRAP_H
#define COMMON_TOOLS_METRICS_BOOTSTRAP_H

#include <stdint.h>

#include "common/tools/metrics/confusion.h"

enum { BOOTSTRAP_RESAMPLES = 4000, BOOTSTRAP_SEED = 1 };

/* 95%. */
struct interval {
    double low, high;
};

/* Two predictors on the same rows. */
struct paired_confusion {
    size_t rows[2][2][2]; /* [label][our prediction][the other's] */
};

struct comparison {
    double other_f1;
    double difference; /* ours less the other's */
    struct interval interval;
    double p_value; /* two-sided */
};

struct interval bootstrap_f1(const struct confusion *counts, uint64_t seed);

struct comparison bootstrap_compare(const struct paired_confusion *pairs, uint64_t seed);

#endif
