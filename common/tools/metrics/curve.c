#include "common/tools/metrics/curve.h"

#include <math.h>

double curve_roc_auc(const struct levels *levels)
{
    double wins = 0, harmless_below = 0;

    for (size_t i = 0; i < levels->count; i++) {
        const size_t *rows = levels->items[i].rows;

        wins += (double)rows[1] * (harmless_below + (double)rows[0] / 2);
        harmless_below += (double)rows[0];
    }
    return ratio(wins, (double)levels->rows[0] * (double)levels->rows[1]);
}

double curve_average_precision(const struct levels *levels)
{
    struct sweep sweep = sweep_start(levels, 0);
    double sum = 0;

    while (sweep_next(&sweep))
        sum += (double)levels->items[sweep.unflagged_levels].rows[1]
            * ratio(sweep.flagged[1], sweep.flagged[0] + sweep.flagged[1]);
    return ratio(sum, levels->rows[1]);
}

struct sweep sweep_start(const struct levels *levels, double rate)
{
    double weight = rate > 0 ? (1 - rate) / rate * ratio(levels->rows[1], levels->rows[0]) : 1;

    return (struct sweep){levels, levels->count, {0, 0}, weight};
}

bool sweep_next(struct sweep *sweep)
{
    if (sweep->unflagged_levels == 0)
        return false;

    const struct level *level = &sweep->levels->items[--sweep->unflagged_levels];

    sweep->flagged[0] += level->rows[0];
    sweep->flagged[1] += level->rows[1];
    return true;
}

/* The lower end of the 95% score interval for hits / (hits + misses) (Wilson 1927). */
static double wilson_low(double hits, double misses)
{
    const double z = 1.959964, n = hits + misses;

    return fmax(0,
                (hits + z * z / 2 - z * sqrt(ratio(hits * misses, n) + z * z / 4)) / (n + z * z));
}

/* Another rate only multiplies the odds of a flag being right, so the bound carries over. */
struct operating_point sweep_point(const struct sweep *sweep)
{
    const struct levels *levels = sweep->levels;
    double weight = sweep->harmless_weight;
    double aggressive = (double)levels->rows[1], hits = (double)sweep->flagged[1];
    double flags = hits + weight * (double)sweep->flagged[0];
    double low = wilson_low(hits, (double)sweep->flagged[0]);
    bool any = sweep->unflagged_levels < levels->count;

    return (struct operating_point){
        .threshold = any ? levels->items[sweep->unflagged_levels].value : INFINITY,
        .precision = ratio(hits, flags),
        .precision_low = ratio(low, low + weight * (1 - low)),
        .recall = ratio(hits, aggressive),
        .f1 = ratio(2 * hits, flags + aggressive),
        .flagged = ratio(flags, aggressive + weight * (double)levels->rows[0]),
    };
}

struct operating_point curve_at(const struct levels *levels, double threshold, double rate)
{
    struct sweep sweep = sweep_start(levels, rate);

    while (sweep.unflagged_levels > 0
           && levels->items[sweep.unflagged_levels - 1].value >= (float)threshold)
        sweep_next(&sweep);

    struct operating_point point = sweep_point(&sweep);

    point.threshold = threshold;
    return point;
}

struct operating_point curve_for_precision(const struct levels *levels, double precision,
                                           double rate)
{
    struct sweep sweep = sweep_start(levels, rate);
    struct operating_point best = sweep_point(&sweep);

    while (sweep_next(&sweep)) {
        struct operating_point point = sweep_point(&sweep);

        if (best.precision_low >= precision
                ? point.precision_low >= precision && point.recall > best.recall
                : point.precision_low > best.precision_low)
            best = point;
    }
    return best;
}

struct reliability curve_reliability(const struct levels *levels)
{
    struct reliability result = {0};
    double total = (double)(levels->rows[0] + levels->rows[1]);
    size_t number = 0;

    for (size_t i = 0; i < levels->count; i++) {
        const struct level *level = &levels->items[i];
        double p = level->value, harmless = level->rows[0], aggressive = level->rows[1];

        while (number + 1 < CALIBRATION_BINS && p >= (float)(number + 1) / CALIBRATION_BINS)
            number++;
        result.bins[number].rows += level->rows[0] + level->rows[1];
        result.bins[number].promised += p * (harmless + aggressive);
        result.bins[number].observed += aggressive;
        result.brier += (harmless * p * p + aggressive * (1 - p) * (1 - p)) / total;
    }
    for (size_t i = 0; i < CALIBRATION_BINS; i++) {
        struct reliability_bin *bin = &result.bins[i];

        result.error += ratio(fabs(bin->promised - bin->observed), total);
        bin->promised = ratio(bin->promised, bin->rows);
        bin->observed = ratio(bin->observed, bin->rows);
    }
    return result;
}
