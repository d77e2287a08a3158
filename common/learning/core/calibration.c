/* Platt (1999), "Probabilistic outputs for support vector machines", fitted by Newton's method
 * with backtracking as in Lin, Lin and Weng (2007). The targets are drawn in from 0 and 1, which
 * keeps the slope finite when the scores separate the classes.
 *
 * With the others held still, one class's softmax is a sigmoid with an offset, so classes are
 * fitted by the same steps, in turn. */
#include "common/learning/core/calibration.h"

#include "common/base/memory.h"

static const double LEAST_SLOPE = 1e-3;

struct point {
    double score, target;
    double offset; /* added to the logit */
};

struct sample {
    struct point *points;
    size_t count;
    double low, high; /* what the targets 0 and 1 are drawn in to */
};

static double drawn_in(const struct sample *sample, const struct point *point)
{
    return point->target * sample->high + (1 - point->target) * sample->low;
}

static double logit_of(const struct calibration *calibration, const struct point *point)
{
    return calibration->slope * point->score + calibration->intercept + point->offset;
}

static double loss(const struct calibration *calibration, const struct sample *sample)
{
    double sum = 0;

    for (const struct point *point = sample->points; point < sample->points + sample->count;
         point++)
        sum += log_loss(logit_of(calibration, point), drawn_in(sample, point));
    return sum / (double)sample->count;
}

static struct calibration newton_step(const struct calibration *from, const struct sample *sample)
{
    const double ridge = 1e-9;
    double g_slope = 0, g_intercept = 0, h_slope = ridge, h_mixed = 0, h_intercept = ridge;

    for (size_t i = 0; i < sample->count; i++) {
        double score = sample->points[i].score;
        double p = sigmoid(logit_of(from, &sample->points[i]));
        double residual = p - drawn_in(sample, &sample->points[i]);

        g_slope += residual * score;
        g_intercept += residual;
        h_slope += p * (1 - p) * score * score;
        h_mixed += p * (1 - p) * score;
        h_intercept += p * (1 - p);
    }
    double determinant = h_slope * h_intercept - h_mixed * h_mixed;

    return (struct calibration){
        .slope = (h_mixed * g_intercept - h_intercept * g_slope) / determinant,
        .intercept = (h_mixed * g_slope - h_slope * g_intercept) / determinant,
    };
}

/* Returns how much the loss fell. */
static double descend(struct calibration *fit, double *current, const struct sample *sample)
{
    struct calibration step = newton_step(fit, sample);

    for (int halvings = 0; halvings < 20; halvings++) {
        struct calibration next = {.slope = fit->slope + ldexp(step.slope, -halvings),
                                   .intercept = fit->intercept + ldexp(step.intercept, -halvings)};
        double reached = loss(&next, sample), gain = *current - reached;

        if (gain >= 0) {
            *fit = next;
            *current = reached;
            return gain;
        }
    }
    return 0;
}

/* The rows where an output is known. The caller frees the points. */
static struct sample sample_of(const struct outcomes *outcomes, size_t output, double *npositive)
{
    const size_t noutputs = outcomes->examples->task.noutputs;
    struct sample sample = {.points = allocate(outcomes->rows.count, sizeof *sample.points)};

    *npositive = 0;
    for (size_t i = 0; i < outcomes->rows.count; i++) {
        double target = examples_targets(outcomes->examples, outcomes->rows.rows[i])[output];

        if (isnan(target))
            continue;
        sample.points[sample.count++] =
            (struct point){.score = outcomes->scores[i * noutputs + output], .target = target};
        *npositive += target;
    }
    sample.low = 1 / ((double)sample.count - *npositive + 2);
    sample.high = 1 - 1 / (*npositive + 2);
    return sample;
}

static struct calibration fit_sigmoid(const struct sample *sample, double npositive)
{
    double nnegative = (double)sample->count - npositive;

    if (npositive == 0 || nnegative == 0)
        return CALIBRATION_PLAIN;

    struct calibration fit = {.intercept = log((npositive + 1) / (nnegative + 1))};
    double current = loss(&fit, sample);

    for (int steps = 0; steps < 100 && descend(&fit, &current, sample) > 1e-9; steps++)
        continue;
    /* Scores that rank no better than chance must not turn the verdicts upside down. */
    return fit.slope >= LEAST_SLOPE ? fit : CALIBRATION_PLAIN;
}

static double odds_of(const struct calibration *calibration, double score)
{
    return exp(fmax(fmin(calibration->slope * score + calibration->intercept, 25), -25));
}

/* Takes a step for one class, and keeps `totals`, each row's sum of odds, up to date. */
static double refit_class(struct calibration *calibration, struct sample *sample, double *totals)
{
    struct calibration fit = *calibration;

    for (size_t i = 0; i < sample->count; i++) {
        totals[i] = fmax(totals[i] - odds_of(&fit, sample->points[i].score), 1e-11);
        sample->points[i].offset = -log(totals[i]);
    }
    double current = loss(&fit, sample), gain = descend(&fit, &current, sample);

    if (fit.slope >= LEAST_SLOPE)
        *calibration = fit;
    for (size_t i = 0; i < sample->count; i++)
        totals[i] += odds_of(calibration, sample->points[i].score);
    return gain;
}

/* Starts from each class's own sigmoid, and returns the mean cross-entropy. */
static double fit_softmax(struct calibration *calibrations, struct sample *samples, size_t width)
{
    const size_t count = samples[0].count;
    double *totals = allocate(count, sizeof *totals);
    double gain = INFINITY, sum = 0;

    for (size_t k = 0; k < width; k++)
        for (size_t i = 0; i < count; i++)
            totals[i] += odds_of(&calibrations[k], samples[k].points[i].score);
    for (int round = 0; round < 8 && gain > 2e-4; round++) {
        gain = 0;
        for (size_t k = 0; k < width; k++)
            gain += refit_class(&calibrations[k], &samples[k], totals);
    }
    for (size_t k = 0; k < width; k++)
        for (const struct point *point = samples[k].points; point < samples[k].points + count;
             point++)
            if (point->target > 0)
                sum -= point->target
                    * log(odds_of(&calibrations[k], point->score)
                          / totals[point - samples[k].points]);
    free(totals);
    return sum / (double)count;
}

double calibration_fit(struct calibration *calibrations, const struct head *head,
                       const struct outcomes *outcomes)
{
    struct sample *samples = allocate(head->width, sizeof *samples);
    struct calibration *own = calibrations + head->first;
    double npositive, mean_loss = 0;

    for (size_t k = 0; k < head->width; k++) {
        samples[k] = sample_of(outcomes, head->first + k, &npositive);
        own[k] = fit_sigmoid(&samples[k], npositive);
    }
    if (samples[0].count > 0 && head_is_binary(head))
        mean_loss = loss(own, &(struct sample){samples[0].points, samples[0].count, 0, 1});
    else if (samples[0].count > 0)
        mean_loss = fit_softmax(own, samples, head->width);
    for (size_t k = 0; k < head->width; k++) {
        own[k].threshold = CALIBRATION_PLAIN.threshold;
        free(samples[k].points);
    }
    free(samples);
    return mean_loss;
}

void calibration_apply(const struct calibration *calibrations, const struct head *head,
                       const double *scores, double *probabilities)
{
    const size_t first = head->first, end = first + head->width;
    double highest = -INFINITY, total = 0;

    for (size_t k = first; k < end; k++) {
        probabilities[k] = calibrations[k].slope * scores[k] + calibrations[k].intercept;
        highest = probabilities[k] > highest ? probabilities[k] : highest;
    }
    if (head_is_binary(head)) {
        probabilities[first] = sigmoid(probabilities[first]);
        return;
    }
    for (size_t k = first; k < end; k++)
        total += probabilities[k] = exp(probabilities[k] - highest);
    for (size_t k = first; k < end; k++)
        probabilities[k] /= total;
}

uint32_t calibration_choose(const struct calibration *calibrations, const struct head *head,
                            const double *probabilities)
{
    const struct calibration *own = calibrations + head->first;
    const double *chances = probabilities + head->first;
    uint32_t best = 0;

    if (head_is_binary(head))
        return chances[0] >= own[0].threshold;
    for (uint32_t k = 1; k < head->width; k++)
        if (chances[k] * own[best].threshold > chances[best] * own[k].threshold)
            best = k;
    return best;
}

bool calibrations_are_sound(const struct calibration *calibrations, size_t count)
{
    for (const struct calibration *own = calibrations; own < calibrations + count; own++)
        if (!(isfinite(own->slope) && own->slope > 0 && isfinite(own->intercept)
              && own->threshold >= 0 && own->threshold <= 1))
            return false;
    return true;
}
