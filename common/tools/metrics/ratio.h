/* A ratio of nothing is 0, as in scikit-learn. */
#ifndef COMMON_TOOLS_METRICS_RATIO_H
#define COMMON_TOOLS_METRICS_RATIO_H

static inline double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

#endif
