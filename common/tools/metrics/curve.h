/* What happens as the threshold moves. A row is flagged when its value is at least the
 * threshold. `rate` is the share of aggressive posts where the predictor will be used, or 0 for
 * the share among the rows at hand. */
#ifndef COMMON_TOOLS_METRICS_CURVE_H
#define COMMON_TOOLS_METRICS_CURVE_H

#include "common/tools/metrics/histogram.h"
#include "common/tools/metrics/ratio.h"

struct operating_point {
    double threshold;
    double precision;
    double precision_low; /* the lower end of its 95% interval */
    double recall;
    double f1;
    double flagged; /* the share of all posts */
};

/* The chance that an aggressive row outranks a harmless one; a tie counts half. */
double curve_roc_auc(const struct levels *levels);

/* The mean, over aggressive rows, of the precision at their own value. */
double curve_average_precision(const struct levels *levels);

/* Visits every threshold from the highest down:
 *
 *     struct sweep sweep = sweep_start(levels, rate);
 *     while (sweep_next(&sweep))
 *         use(sweep_point(&sweep)); */
struct sweep {
    const struct levels *levels;
    size_t unflagged_levels;
    size_t flagged[2];
    double harmless_weight; /* how many harmless posts a harmless row stands for */
};

struct sweep sweep_start(const struct levels *levels, double rate);
bool sweep_next(struct sweep *sweep);
struct operating_point sweep_point(const struct sweep *sweep);

struct operating_point curve_at(const struct levels *levels, double threshold, double rate);

/* The point of most recall whose precision_low reaches `precision`. If none does, the point
 * that comes nearest. */
struct operating_point curve_for_precision(const struct levels *levels, double precision,
                                           double rate);

enum { CALIBRATION_BINS = 10 };

struct reliability {
    struct reliability_bin {
        size_t rows;
        double promised; /* the mean probability */
        double observed; /* the share that is aggressive */
    } bins[CALIBRATION_BINS];
    double error; /* the mean gap between the two, by row (Naeini et al. 2015) */
    double brier;
};

/* Over bins of equal width. The values must be probabilities. */
struct reliability curve_reliability(const struct levels *levels);

#endif
