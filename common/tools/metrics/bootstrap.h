/* The percentile bootstrap (Efron and Tibshirani 1993).
 *
 * Our metrics depend only on how many rows there are of each kind, so drawing n rows
 * with replacement is drawing the kinds from a multinomial. That is exact, and takes time in the
 * square root of n instead of n. */
#ifndef COMMON_TOOLS_METRICS_BOOTSTRAP_H
#define COMMON_TOOLS_METRICS_BOOTSTRAP_H

#include <stddef.h>
#include <stdint.h>

enum { BOOTSTRAP_RESAMPLES = 4000, BOOTSTRAP_SEED = 1 };

/* 95%. */
struct interval {
    double low, high;
};

struct estimate {
    double value;
    struct interval interval;
    double p_value; /* two-sided, against a true value of 0 */
};

/* The statistic is given a number of rows for each kind. */
struct estimate bootstrap(const size_t *rows, size_t nkinds,
                          double (*statistic)(void *context, const size_t *rows), void *context,
                          uint64_t seed);

#endif
