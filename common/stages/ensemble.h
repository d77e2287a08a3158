/* One verdict from several predictors: the weighted mean of their probabilities. */
#ifndef COMMON_STAGES_ENSEMBLE_H
#define COMMON_STAGES_ENSEMBLE_H

#include "common/formats/stream/verdict_writer.h"

/* For calibrated probabilities, F1 is highest when the threshold is half of that highest F1
 * (Lipton, Elkan and Naryanaswamy 2014), and good models of this task score about 0.8. */
#define ENSEMBLE_THRESHOLD 0.4

struct ensemble_member {
    struct span prefix; /* of its columns */
    double weight;
};

/* Reads PREFIX or PREFIX=WEIGHT, borrowing the text. False if the weight is not above 0. */
MUST_USE bool ensemble_parse_member(const char *text, struct ensemble_member *member);

/* With no members, takes every predictor that wrote with a prefix, at equal weights. */
MUST_USE bool ensemble_rows(struct stream *in, const struct ensemble_member *members, size_t count,
                            const struct verdict_options *options, struct output *out,
                            struct error *err);

#endif
