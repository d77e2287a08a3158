/* From a learner's score to a probability and a verdict. */
#ifndef COMMON_LEARNING_CORE_CALIBRATION_H
#define COMMON_LEARNING_CORE_CALIBRATION_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* Models store this as it is. */
struct calibration {
    double slope;
    double intercept;
    double threshold; /* on the probability */
};

/* For a score that is already a logit, or too few rows to know better. */
#define CALIBRATION_PLAIN ((struct calibration){.slope = 1, .threshold = 0.5})

struct outcome {
    double score; /* from a model that was not trained on the row */
    bool aggressive;
};

/* Fits Platt's sigmoid, always rising, and the threshold that gives the best F1. */
struct calibration calibration_fit(const struct outcome *outcomes, size_t count);

static inline double sigmoid(double logit)
{
    return 1 / (1 + exp(-logit));
}

/* The cross-entropy of sigmoid(logit) with the target, in a form that cannot overflow. */
static inline double log_loss(double logit, double target)
{
    return fmax(logit, 0) + log1p(exp(-fabs(logit))) - target * logit;
}

static inline double calibration_probability(const struct calibration *calibration, double score)
{
    return sigmoid(calibration->slope * score + calibration->intercept);
}

/* The mean negative log likelihood: a steadier guide than F1 when choosing between settings. */
double calibration_loss(const struct calibration *calibration, const struct outcome *outcomes,
                        size_t count);

/* Whether a calibration read from a file can be used. */
bool calibration_is_sound(const struct calibration *calibration);

#endif
