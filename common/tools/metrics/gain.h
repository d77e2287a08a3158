/* Information gain of a numeric feature, as Weka's InfoGainAttributeEval measures it:
 * H(class) - H(class | bin), in bits. Bins come from splitting recursively where the conditional
 * entropy is least, for as long as a cut pays for its own description (Fayyad and Irani 1993).
 * As in Weka, and unlike the paper, naming a cut costs log2 of the number of candidate cuts
 * rather than of rows. */
#ifndef COMMON_TOOLS_METRICS_GAIN_H
#define COMMON_TOOLS_METRICS_GAIN_H

#include "common/tools/metrics/classes.h"
#include "common/tools/metrics/histogram.h"

struct labelling {
    uint32_t *class_of_row; /* NO_CLASS leaves a row out */
    size_t *rows;           /* of each class */
    size_t nclasses;
};

/* n log2 n for every n up to `rows`, which spares each candidate cut its logarithms.
 * The caller frees it. */
double *gain_table(size_t rows);

/* The values are sorted, and tagged with their rows. */
double information_gain(const struct histogram *values, const struct labelling *labelling,
                        const double *table);

#endif
