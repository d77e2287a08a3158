/* From a learner's scores to probabilities and verdicts. */
#ifndef COMMON_LEARNING_CORE_CALIBRATION_H
#define COMMON_LEARNING_CORE_CALIBRATION_H

#include "common/learning/core/examples.h"
#include "common/learning/core/metric.h"

/* One for each output; models store it as it is. A binary head's probability is the sigmoid of
 * slope * score + intercept, and it says yes from the threshold up. Among classes it is the
 * softmax of those, and the class wins whose probability is the most times its threshold. */
struct calibration {
    double slope;
    double intercept;
    double threshold;
};

/* For a score that is already a logit, or too few rows to know better. */
#define CALIBRATION_PLAIN ((struct calibration){.slope = 1, .threshold = 0.5})

/* Scores from models that were not trained on the rows. */
struct outcomes {
    const struct examples *examples;
    struct subset rows;
    const double *scores; /* [rows x outputs], in the order of `rows` */
};

/* These four take the calibrations and scores of all the outputs, and use the head's. */

/* Fits the slopes and intercepts to the rows where the head is known, and returns their mean
 * negative log likelihood: a steadier guide than F1 when choosing between settings. */
double calibration_fit(struct calibration *calibrations, const struct head *head,
                       const struct outcomes *outcomes);

/* Then sets the thresholds at which the metric is highest. */
void calibration_tune(struct calibration *calibrations, const struct head *head,
                      const struct outcomes *outcomes, const struct metric *metric);

/* Refuses a metric that means nothing for any head. */
MUST_USE bool metric_suits_task(const struct metric *metric, const struct task *task,
                                struct error *err);

/* The user's metric, bound; or the default, for a head that lacks the class named for another. */
struct metric metric_for_head(const struct metric *metric, const struct head *head);

void calibration_apply(const struct calibration *calibrations, const struct head *head,
                       const double *scores, double *probabilities);

/* 1 or 0, or a class's number. */
uint32_t calibration_choose(const struct calibration *calibrations, const struct head *head,
                            const double *probabilities);

static inline double sigmoid(double logit)
{
    return 1 / (1 + exp(-logit));
}

/* The cross-entropy of sigmoid(logit) with the target, in a form that cannot overflow. */
static inline double log_loss(double logit, double target)
{
    return fmax(logit, 0) + log1p(exp(-fabs(logit))) - target * logit;
}

/* Whether calibrations read from a file can be used. */
bool calibrations_are_sound(const struct calibration *calibrations, size_t count);

#endif
