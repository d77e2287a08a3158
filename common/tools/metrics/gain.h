/* Information gain of a numeric feature, as Weka's InfoGainAttributeEval measures it:
 * H(class) - H(class | bin), in bits. Bins come from splitting recursively where the conditional
 * entropy is least, for as long as a cut pays for its own description (Fayyad and Irani 1993).
 * As in Weka, and unlike the paper, naming a cut costs log2 of the number of candidate cuts
 * rather than of rows. */
#ifndef COMMON_TOOLS_METRICS_GAIN_H
#define COMMON_TOOLS_METRICS_GAIN_H

#include "common/tools/metrics/histogram.h"

/* n log2 n for every n up to `rows`, which spares each candidate cut six logarithms.
 * The caller frees it. */
double *gain_table(size_t rows);

double information_gain(const struct levels *levels, const double *table);

#endif
