#include "common/tools/metrics/gain.h"

#include <math.h>

/* A place where a cut may fall, with what lies below it. */
struct boundary {
    size_t rows[2];
    size_t values;
};

double *gain_table(size_t rows)
{
    double *table = allocate(rows + 1, sizeof *table);

    for (size_t n = 2; n <= rows; n++)
        table[n] = (double)n * log2((double)n);
    return table;
}

static double rows_between(const struct boundary *from, const struct boundary *to)
{
    return (double)(to->rows[0] - from->rows[0] + to->rows[1] - from->rows[1]);
}

/* The entropy of the labels between two boundaries, times their number. */
static double bits_between(const struct boundary *from, const struct boundary *to,
                           const double *table)
{
    size_t harmless = to->rows[0] - from->rows[0], aggressive = to->rows[1] - from->rows[1];

    return table[harmless + aggressive] - (table[harmless] + table[aggressive]);
}

/* Fayyad and Irani's test. Their k, the number of classes present, is 2 wherever it multiplies
 * an entropy that is not 0. */
static bool cut_pays(const struct boundary *from, const struct boundary *cut,
                     const struct boundary *to, const double *table)
{
    double whole = bits_between(from, to, table);
    double left = bits_between(from, cut, table), right = bits_between(cut, to, table);
    double delta = log2(3 * 3 - 2)
        - 2
            * (whole / rows_between(from, to) - left / rows_between(from, cut)
               - right / rows_between(cut, to));

    return whole - left - right > fmax(0, log2((double)(to->values - from->values - 1)) + delta);
}

/* The first of the cuts that leave least entropy. There is at least one between from and to. */
static const struct boundary *best_cut(const struct boundary *from, const struct boundary *to,
                                       const double *table)
{
    const struct boundary *best = from + 1;
    double least = INFINITY;

    for (const struct boundary *cut = from + 1; cut < to; cut++) {
        double bits = bits_between(from, cut, table) + bits_between(cut, to, table);

        if (bits < least) {
            least = bits;
            best = cut;
        }
    }
    return best;
}

/* The bits left once the range is binned. Only the shorter side recurses, to bound the depth. */
static double bits_in_bins(const struct boundary *from, const struct boundary *to,
                           const double *table)
{
    double bits = 0;

    while (to - from > 1) {
        const struct boundary *cut = best_cut(from, to, table);

        if (!cut_pays(from, cut, to, table))
            break;
        if (cut - from < to - cut) {
            bits += bits_in_bins(from, cut, table);
            from = cut;
        } else {
            bits += bits_in_bins(cut, to, table);
            to = cut;
        }
    }
    return bits + bits_between(from, to, table);
}

static bool of_one_class(const struct level *a, const struct level *b)
{
    return a->rows[0] + b->rows[0] == 0 || a->rows[1] + b->rows[1] == 0;
}

double information_gain(const struct levels *levels, const double *table)
{
    struct boundary *first = allocate(levels->count + 1, sizeof *first);
    struct boundary *last = first;

    /* The best cut never falls inside a run of one class, so such runs are passed over. */
    for (size_t i = 0; i < levels->count; i++) {
        const struct level *level = &levels->items[i];
        struct boundary next = {{last->rows[0] + level->rows[0], last->rows[1] + level->rows[1]},
                                i + 1};

        last += i == 0 || !of_one_class(level - 1, level);
        *last = next;
    }

    double saved = bits_between(first, last, table) - bits_in_bins(first, last, table);
    double gain = saved > 0 ? saved / rows_between(first, last) : 0;

    free(first);
    return gain;
}
