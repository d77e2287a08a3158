/* One output being learnt from some of a design's rows. */
#ifndef COMMON_LEARNING_LINEAR_OUTPUT_FIT_H
#define COMMON_LEARNING_LINEAR_OUTPUT_FIT_H

#include "common/learning/linear/design.h"

struct output_fit {
    const struct design *design;
    size_t output;
    enum regime regime;
    struct svm_solver solver;
};

/* The rows' targets must be known. N-grams are weighed by those rows alone, whose tally is given.
 */
void output_fit_start(struct output_fit *fit, struct subset rows,
                      const struct ngram_tally *tallies);

/* The score of any of the design's rows, with what the base gives it. */
double output_fit_score(const struct output_fit *fit, uint32_t row);

/* The highest of a long row's windows. */
double output_fit_peak(const struct output_fit *fit, uint32_t row);

/* The weight that was learnt for a feature's scaled value. */
double output_fit_feature(const struct output_fit *fit, size_t feature);

#endif
