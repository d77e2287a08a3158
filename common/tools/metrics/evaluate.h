/* Labels and predictions in, a table of scores out: see evaluate(1). */
#ifndef COMMON_TOOLS_METRICS_EVALUATE_H
#define COMMON_TOOLS_METRICS_EVALUATE_H

#include "common/learning/core/metric.h"

struct evaluate_options {
    const char *prefix;
    const char *label; /* the only one to score; may be NULL */
    struct metric metric;
    const char *against; /* may be NULL */
    const char *against_prefix;
    double precision; /* 0 for none */
    double rate;      /* 0 for the sample's own */
    /* At most one of these tables, instead of the list of scores. */
    bool thresholds, classes, confusion;
    const char *by;
    size_t seed;
    bool aligned; /* for a person rather than a program */
};

/* Appends the scores of a file, or with NULL of standard input. */
MUST_USE bool evaluate_run(const char *path, const struct evaluate_options *options,
                           struct buffer *out, struct error *err);

/* Appends a row for each file, with its metric and its difference from the first file's. */
MUST_USE bool evaluate_runs(struct arguments paths, const struct evaluate_options *options,
                            struct buffer *out, struct error *err);

#endif
