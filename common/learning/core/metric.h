/* The score that the user wants high: trainers tune thresholds for it, and evaluate gives its
 * interval. Values equal scikit-learn's, with zero_division=0. */
#ifndef COMMON_LEARNING_CORE_METRIC_H
#define COMMON_LEARNING_CORE_METRIC_H

#include "common/base/error.h"
#include "common/base/names.h"

/* For the options' help. */
#define METRIC_CHOICES "f1|f1:CLASS|macro-f1|accuracy"

enum metric_kind { METRIC_DEFAULT, METRIC_F1, METRIC_MACRO_F1, METRIC_ACCURACY };

/* Zeroed, it is the default: F1 of the positive class in a binary head, macro F1 with classes. */
struct metric {
    enum metric_kind kind;
    const char *class_name; /* borrowed; NULL unless the user wrote f1:CLASS */
    uint32_t class_number;  /* of METRIC_F1, once bound */
};

/* Reads one of METRIC_CHOICES. A NULL text gives the default. */
MUST_USE bool metric_parse(const char *text, struct metric *metric, struct error *err);

/* Settles what a parsed metric means for one head; bind a copy for each head. `classes` is NULL
 * or empty for a binary head, whose classes are "0" and "1". Fails on a class that the head
 * lacks, and on a plain f1 where no class is the positive one. */
MUST_USE bool metric_bind(struct metric *metric, const struct names *classes, struct error *err);

/* Numbers of rows, or their weights. */
struct class_tally {
    double hits, labelled, predicted;
};

static inline bool tally_occurs(const struct class_tally *tally)
{
    return tally->labelled + tally->predicted > 0;
}

double tally_f1(const struct class_tally *tally);

/* The mean of a score over the classes that occur. */
double tally_mean(const struct class_tally *classes, size_t nclasses,
                  double (*score)(const struct class_tally *));

/* The value of a bound metric. counts[label * nclasses + prediction] is a number of rows, or their
 * weight. Macro F1 leaves out a class that is neither a label nor a prediction. */
double metric_value(const struct metric *metric, const double *counts, size_t nclasses);

#endif
