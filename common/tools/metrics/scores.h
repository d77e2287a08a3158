/* Scores of answers, equal to scikit-learn's with zero_division=0. */
#ifndef COMMON_TOOLS_METRICS_SCORES_H
#define COMMON_TOOLS_METRICS_SCORES_H

#include "common/learning/core/metric.h"
#include "common/tools/metrics/answers.h"
#include "common/tools/metrics/histogram.h"
#include "common/tools/metrics/ratio.h"

/* What is being scored: one question, or several labels together. */
struct focus {
    const struct answers *answers;
    size_t first, count;  /* of the questions */
    struct metric metric; /* bound; of several labels, macro F1 or accuracy */
};

/* The plain label if there is one, and otherwise every label. With several labels, the metric
 * f1:A is the F1 of label.A. */
MUST_USE bool focus_choose(struct focus *focus, const struct answers *answers, struct metric metric,
                           struct error *err);

/* One question, with its default metric. */
struct focus focus_on(const struct answers *answers, size_t which);

static inline const struct question *focus_question(const struct focus *focus)
{
    return &focus->answers->questions[focus->first];
}

static inline bool focus_is_binary(const struct focus *focus)
{
    return focus->count == 1 && focus_question(focus)->binary;
}

/* As evaluate prints it: "f1_off", "f1_macro", "f1.OFP"... The caller frees it. */
char *focus_metric_name(const struct focus *focus);

/* What some rows add up to. */
struct totals {
    const struct focus *focus;
    struct class_tally *classes; /* those of each question in turn */
    size_t nclasses;
    double rows;  /* in which anything was scored */
    double right; /* and all of it right */
};

struct totals totals_new(const struct focus *focus);

/* `row` points to the answers of all the questions. */
void totals_add(struct totals *totals, const struct answer *row, bool of_rival, double weight);

struct totals totals_of_all_rows(const struct focus *focus, bool of_rival);
void totals_clear(struct totals *totals);
void totals_free(struct totals *totals);

double totals_metric(const struct totals *totals);

struct score {
    const char *name, *meaning;
    double value;
};

enum { MOST_MAIN_SCORES = 6 };

/* Stores the few scores that sum a run up, and returns their number. */
size_t main_scores(const struct totals *totals, struct score scores[MOST_MAIN_SCORES]);

static inline double tally_precision(const struct class_tally *tally)
{
    return ratio(tally->hits, tally->predicted);
}

static inline double tally_recall(const struct class_tally *tally)
{
    return ratio(tally->hits, tally->labelled);
}

/* The ranks of a binary question's rows, by their label. With classes, they are by whether the
 * prediction was right. The caller frees the items. */
struct levels question_levels(const struct answers *answers, size_t which);

/* Rows, at [label * classes + prediction]. The caller frees them. */
size_t *question_confusions(const struct answers *answers, size_t which);

#endif
