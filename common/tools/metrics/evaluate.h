/* Labels and predictions in, a table of scores out: see evaluate(1). */
#ifndef COMMON_TOOLS_METRICS_EVALUATE_H
#define COMMON_TOOLS_METRICS_EVALUATE_H

#include "common/formats/stream/stream.h"

struct evaluate_options {
    const char *prefix;
    const char *against; /* may be NULL */
    const char *against_prefix;
    double precision; /* 0 for none */
    double rate;      /* 0 for the sample's own */
    bool thresholds;
    size_t seed;
    bool aligned; /* for a person rather than a program */
};

/* Appends the table to out, and to `caveat` anything that its reader should be told. */
MUST_USE bool evaluate_stream(struct stream *in, const struct evaluate_options *options,
                              struct buffer *out, struct buffer *caveat, struct error *err);

#endif
