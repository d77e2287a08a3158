#include "common/tools/metrics/bootstrap.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/tools/metrics/ratio.h"

/* Successes in n trials, by inversion outwards from the mode (Kemp 1986). */
static size_t draw_binomial(struct random *random, size_t n, double chance)
{
    if (chance <= 0 || chance >= 1)
        return chance <= 0 ? 0 : n;

    const double trials = (double)n, odds = chance / (1 - chance);
    const double mode = fmin(floor((trials + 1) * chance), trials);
    double below = exp(lgamma(trials + 1) - lgamma(mode + 1) - lgamma(trials - mode + 1)
                       + mode * log(chance) + (trials - mode) * log1p(-chance));
    double above = below;
    double left = random_unit(random) - below;

    /* Each mass reaches 0 at its end of the range, and stays there. */
    for (size_t step = 1; left > 0 && below + above > 1e-18; step++) {
        double low = mode - (double)step, high = mode + (double)step;

        below *= (low + 1) / ((trials - low) * odds);
        if ((left -= below) <= 0)
            return (size_t)low;
        above *= (trials - high + 1) * odds / high;
        if ((left -= above) <= 0)
            return (size_t)high;
    }
    return (size_t)mode;
}

static void resample(const size_t *rows, size_t nkinds, size_t *drawn, struct random *random)
{
    size_t rows_left = 0;

    for (size_t kind = 0; kind < nkinds; kind++)
        rows_left += rows[kind];
    for (size_t kind = 0, draws_left = rows_left; kind < nkinds; kind++) {
        drawn[kind] = draw_binomial(random, draws_left, ratio(rows[kind], rows_left));
        rows_left -= rows[kind];
        draws_left -= drawn[kind];
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

struct estimate bootstrap(const size_t *rows, size_t nkinds,
                          double (*statistic)(void *context, const size_t *rows), void *context,
                          uint64_t seed)
{
    enum { TAIL = BOOTSTRAP_RESAMPLES / 40 };
    struct random random = {seed};
    double values[BOOTSTRAP_RESAMPLES];
    size_t *drawn = allocate(nkinds, sizeof *drawn), not_above = 0, not_below = 0;

    for (size_t i = 0; i < BOOTSTRAP_RESAMPLES; i++) {
        resample(rows, nkinds, drawn, &random);
        values[i] = statistic(context, drawn);
        not_above += values[i] <= 0;
        not_below += values[i] >= 0;
    }
    free(drawn);
    qsort(values, BOOTSTRAP_RESAMPLES, sizeof *values, ascending);
    return (struct estimate){
        .value = statistic(context, rows),
        .interval = {values[TAIL], values[BOOTSTRAP_RESAMPLES - 1 - TAIL]},
        /* One is added to each count because so many draws cannot show a chance of 0. */
        .p_value = fmin(1, 2 * (fmin(not_above, not_below) + 1) / (BOOTSTRAP_RESAMPLES + 1)),
    };
}
