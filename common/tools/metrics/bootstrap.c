#include "common/tools/metrics/bootstrap.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/base/random.h"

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

static struct confusion margin(const struct paired_confusion *pairs, bool of_other)
{
    struct confusion counts = {0};

    for (int cell = 0; cell < 8; cell++) {
        int label = cell / 4, ours = cell / 2 % 2, other = cell % 2;

        counts.rows[label][of_other ? other : ours] += pairs->rows[label][ours][other];
    }
    return counts;
}

static double f1_difference(const struct paired_confusion *pairs)
{
    struct confusion ours = margin(pairs, false), other = margin(pairs, true);

    return confusion_f1(&ours, true) - confusion_f1(&other, true);
}

static struct paired_confusion resample(const struct paired_confusion *pairs, struct random *random)
{
    struct paired_confusion drawn = {0};
    struct confusion ours = margin(pairs, false);
    size_t rows_left = confusion_total(&ours), draws_left = rows_left;

    for (int cell = 0; cell < 8; cell++) {
        size_t rows = pairs->rows[cell / 4][cell / 2 % 2][cell % 2];
        size_t draws = draw_binomial(random, draws_left, ratio(rows, rows_left));

        drawn.rows[cell / 4][cell / 2 % 2][cell % 2] = draws;
        rows_left -= rows;
        draws_left -= draws;
    }
    return drawn;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

struct comparison bootstrap_compare(const struct paired_confusion *pairs, uint64_t seed)
{
    enum { TAIL = BOOTSTRAP_RESAMPLES / 40 };
    struct random random = {seed};
    struct confusion other = margin(pairs, true);
    double differences[BOOTSTRAP_RESAMPLES];
    size_t no_better = 0, no_worse = 0;

    for (size_t i = 0; i < BOOTSTRAP_RESAMPLES; i++) {
        struct paired_confusion drawn = resample(pairs, &random);

        differences[i] = f1_difference(&drawn);
        no_better += differences[i] <= 0;
        no_worse += differences[i] >= 0;
    }
    qsort(differences, BOOTSTRAP_RESAMPLES, sizeof *differences, ascending);
    return (struct comparison){
        .other_f1 = confusion_f1(&other, true),
        .difference = f1_difference(pairs),
        .interval = {differences[TAIL], differences[BOOTSTRAP_RESAMPLES - 1 - TAIL]},
        /* One is added to each count because so many draws cannot show a chance of 0. */
        .p_value = fmin(1, 2 * (fmin(no_better, no_worse) + 1) / (BOOTSTRAP_RESAMPLES + 1)),
    };
}

/* An F1 is its difference from that of a predictor that flags nothing, which is 0. */
struct interval bootstrap_f1(const struct confusion *counts, uint64_t seed)
{
    struct paired_confusion pairs = {0};

    for (int label = 0; label < 2; label++)
        for (int prediction = 0; prediction < 2; prediction++)
            pairs.rows[label][prediction][0] = counts->rows[label][prediction];
    return bootstrap_compare(&pairs, seed).interval;
}
