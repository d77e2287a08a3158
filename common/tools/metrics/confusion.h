/* Scores that follow from counting verdicts against labels. A ratio of nothing is 0, as in
 * scikit-learn. */
#ifndef COMMON_TOOLS_METRICS_CONFUSION_H
#define COMMON_TOOLS_METRICS_CONFUSION_H

#include <stdbool.h>
#include <stddef.h>

struct confusion {
    size_t rows[2][2]; /* [label][prediction] */
};

static inline double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static inline size_t confusion_labelled(const struct confusion *counts, bool aggressive)
{
    return counts->rows[aggressive][0] + counts->rows[aggressive][1];
}

static inline size_t confusion_predicted(const struct confusion *counts, bool aggressive)
{
    return counts->rows[0][aggressive] + counts->rows[1][aggressive];
}

static inline size_t confusion_total(const struct confusion *counts)
{
    return confusion_labelled(counts, false) + confusion_labelled(counts, true);
}

static inline double confusion_precision(const struct confusion *counts, bool aggressive)
{
    return ratio(counts->rows[aggressive][aggressive], confusion_predicted(counts, aggressive));
}

static inline double confusion_recall(const struct confusion *counts, bool aggressive)
{
    return ratio(counts->rows[aggressive][aggressive], confusion_labelled(counts, aggressive));
}

static inline double confusion_f1(const struct confusion *counts, bool aggressive)
{
    return ratio(2 * counts->rows[aggressive][aggressive],
                 confusion_labelled(counts, aggressive) + confusion_predicted(counts, aggressive));
}

static inline double confusion_accuracy(const struct confusion *counts)
{
    return ratio(counts->rows[0][0] + counts->rows[1][1], confusion_total(counts));
}

/* The mean of a score over the two classes. */
static inline double confusion_macro(const struct confusion *counts,
                                     double (*score)(const struct confusion *, bool))
{
    return (score(counts, false) + score(counts, true)) / 2;
}

#endif
