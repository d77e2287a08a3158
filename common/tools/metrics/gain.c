#include "common/tools/metrics/gain.h"

#include <math.h>

/* The rows of one class that share a value. */
struct piece {
    uint32_t label, value_number;
    size_t rows;
};

struct binning {
    const struct labelling *labelling;
    const double *table;
    struct piece *pieces; /* by ascending value */
    size_t count;
    size_t *piece_of;      /* for each class, its latest piece */
    size_t *below, *above; /* for each class, its rows on each side of a cut */
};

/* What the labels of some rows are like. */
struct mixture {
    double rows, classes;
    double bits; /* their entropy, times their number */
};

double *gain_table(size_t rows)
{
    double *table = allocate(rows + 1, sizeof *table);

    for (size_t n = 2; n <= rows; n++)
        table[n] = (double)n * log2((double)n);
    return table;
}

static inline struct mixture mixture_of(const struct binning *binning, const size_t *rows)
{
    size_t total = 0, classes = 0;
    double sum = 0;

    for (size_t label = 0; label < binning->labelling->nclasses; label++) {
        total += rows[label];
        classes += rows[label] > 0;
        sum += binning->table[rows[label]];
    }
    return (struct mixture){(double)total, (double)classes, binning->table[total] - sum};
}

/* Puts every piece of the range above the cut. */
static struct mixture start_range(const struct binning *binning, const struct piece *from,
                                  const struct piece *to)
{
    memset(binning->below, 0, binning->labelling->nclasses * sizeof *binning->below);
    memset(binning->above, 0, binning->labelling->nclasses * sizeof *binning->above);
    for (; from < to; from++)
        binning->above[from->label] += from->rows;
    return mixture_of(binning, binning->above);
}

struct cut {
    const struct piece *at; /* NULL if the range has one value */
    struct mixture below, above;
};

/* The first of the cuts that leave least entropy. */
static struct cut best_cut(const struct binning *binning, const struct piece *from,
                           const struct piece *to)
{
    struct cut best = {.below.bits = INFINITY};

    for (const struct piece *at = from + 1; at < to; at++) {
        binning->below[at[-1].label] += at[-1].rows;
        binning->above[at[-1].label] -= at[-1].rows;
        if (at->value_number == at[-1].value_number)
            continue;

        struct cut cut = {at, mixture_of(binning, binning->below),
                          mixture_of(binning, binning->above)};

        if (cut.below.bits + cut.above.bits < best.below.bits + best.above.bits)
            best = cut;
    }
    return best;
}

static double weighed_entropy(struct mixture mixture)
{
    return mixture.classes * mixture.bits / mixture.rows;
}

/* Fayyad and Irani's test. Their log2(3^k - 2) is written so that it cannot overflow. */
static bool cut_pays(struct mixture whole, const struct cut *cut, double ncandidates)
{
    double delta = whole.classes * log2(3) + log2(1 - 2 * pow(3, -whole.classes))
        - (weighed_entropy(whole) - weighed_entropy(cut->below) - weighed_entropy(cut->above));

    return whole.bits - cut->below.bits - cut->above.bits > fmax(0, log2(ncandidates) + delta);
}

/* The bits left once the range is binned. Only the shorter side recurses, to bound the depth. */
static double bits_in_bins(const struct binning *binning, const struct piece *from,
                           const struct piece *to)
{
    for (double bits = 0;;) {
        struct mixture whole = start_range(binning, from, to);
        struct cut cut = best_cut(binning, from, to);

        if (cut.at == NULL || whole.classes == 1
            || !cut_pays(whole, &cut, to[-1].value_number - from->value_number))
            return bits + whole.bits;
        if (cut.at - from < to - cut.at) {
            bits += bits_in_bins(binning, from, cut.at);
            from = cut.at;
        } else {
            bits += bits_in_bins(binning, cut.at, to);
            to = cut.at;
        }
    }
}

static void add_rows(struct binning *binning, uint32_t label, uint32_t value_number, size_t rows)
{
    struct piece *latest = &binning->pieces[binning->piece_of[label]];

    if (latest->label == label && latest->value_number == value_number) {
        latest->rows += rows;
        return;
    }
    binning->piece_of[label] = binning->count;
    binning->pieces[binning->count++] = (struct piece){label, value_number, rows};
}

/* Values are numbered from 1. Returns the last number used. */
static uint32_t add_observations(struct binning *binning, const struct observation *at,
                                 const struct observation *end, uint32_t value_number)
{
    for (uint32_t key = KEY_OF_ZERO; at < end; at++) {
        uint32_t label = binning->labelling->class_of_row[at->tag];

        if (label == NO_CLASS)
            continue;
        value_number += at->key != key;
        key = at->key;
        add_rows(binning, label, value_number, 1);
    }
    return value_number;
}

/* The rows that were never observed are zeros, which stand between the negative and the positive.
 */
static void make_pieces(struct binning *binning, const struct histogram *values)
{
    const struct labelling *labelling = binning->labelling;
    const struct observation *end = values->items + values->count, *positive = values->items;
    size_t *zeros = memcpy(binning->above, labelling->rows, labelling->nclasses * sizeof *zeros);
    bool any_zero = false;

    for (const struct observation *at = values->items; at < end; at++) {
        positive += at->key < KEY_OF_ZERO;
        if (labelling->class_of_row[at->tag] != NO_CLASS)
            zeros[labelling->class_of_row[at->tag]]--;
    }

    uint32_t value_number = add_observations(binning, values->items, positive, 0);

    for (uint32_t label = 0; label < labelling->nclasses; label++) {
        if (zeros[label] > 0)
            add_rows(binning, label, value_number + 1, zeros[label]);
        any_zero |= zeros[label] > 0;
    }
    add_observations(binning, positive, end, value_number + any_zero);
}

double information_gain(const struct histogram *values, const struct labelling *labelling,
                        const double *table)
{
    size_t nclasses = labelling->nclasses, *scratch = allocate(3 * nclasses, sizeof *scratch);
    struct binning binning = {.labelling = labelling,
                              .table = table,
                              .pieces = allocate(values->count + nclasses, sizeof(struct piece)),
                              .piece_of = scratch,
                              .below = scratch + nclasses,
                              .above = scratch + 2 * nclasses};
    struct mixture whole = mixture_of(&binning, labelling->rows);

    if (values->count > 0)
        make_pieces(&binning, values);

    double saved = binning.count > 0
        ? whole.bits - bits_in_bins(&binning, binning.pieces, binning.pieces + binning.count)
        : 0;

    free(binning.pieces);
    free(scratch);
    return saved > 0 ? saved / whole.rows : 0;
}
