/* Platt (1999), "Probabilistic outputs for support vector machines", fitted by Newton's method
 * with backtracking as in Lin, Lin and Weng (2007). The targets are drawn in from 0 and 1, which
 * keeps the slope finite when the scores separate the classes.
 *
 * The threshold is half the best F1 that any threshold reaches, which is optimal for calibrated
 * probabilities (Lipton, Elkan and Naryanaswamy 2014) and far less noisy than the place of that
 * best. */
#include "common/learning/core/calibration.h"

#include "common/base/memory.h"

static const double LEAST_SLOPE = 1e-3;

struct sample {
    const struct outcome *outcomes;
    size_t count;
    double targets[2]; /* by class */
};

static double loss(const struct calibration *calibration, const struct sample *sample)
{
    double sum = 0;

    for (size_t i = 0; i < sample->count; i++) {
        double logit = calibration->slope * sample->outcomes[i].score + calibration->intercept;

        sum += log_loss(logit, sample->targets[sample->outcomes[i].aggressive]);
    }
    return sum / (double)sample->count;
}

double calibration_loss(const struct calibration *calibration, const struct outcome *outcomes,
                        size_t count)
{
    return loss(calibration, &(struct sample){outcomes, count, {0, 1}});
}

static struct calibration newton_step(const struct calibration *from, const struct sample *sample)
{
    const double ridge = 1e-9;
    double g_slope = 0, g_intercept = 0, h_slope = ridge, h_mixed = 0, h_intercept = ridge;

    for (size_t i = 0; i < sample->count; i++) {
        double score = sample->outcomes[i].score;
        double p = calibration_probability(from, score);
        double residual = p - sample->targets[sample->outcomes[i].aggressive];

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

static int highest_first(const void *left, const void *right)
{
    const struct outcome *a = left, *b = right;

    return (a->score < b->score) - (a->score > b->score);
}

static double best_f1(const struct outcome *outcomes, size_t count, double naggressive)
{
    struct outcome *sorted = allocate(count, sizeof *sorted);
    double best = 0, found = 0;

    memcpy(sorted, outcomes, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, highest_first);
    for (size_t i = 0; i < count; i++) {
        found += sorted[i].aggressive;
        if (i + 1 == count || sorted[i + 1].score != sorted[i].score)
            best = fmax(best, 2 * found / (naggressive + (double)(i + 1)));
    }
    free(sorted);
    return best;
}

struct calibration calibration_fit(const struct outcome *outcomes, size_t count)
{
    double naggressive = 0;

    for (size_t i = 0; i < count; i++)
        naggressive += outcomes[i].aggressive;

    double nharmless = (double)count - naggressive;

    if (naggressive == 0 || nharmless == 0)
        return CALIBRATION_PLAIN;

    struct sample sample = {outcomes, count, {1 / (nharmless + 2), 1 - 1 / (naggressive + 2)}};
    struct calibration fit = {.intercept = log((naggressive + 1) / (nharmless + 1))};
    double current = loss(&fit, &sample);

    for (int steps = 0; steps < 100 && descend(&fit, &current, &sample) > 1e-9; steps++)
        continue;
    /* Scores that rank no better than chance must not turn the verdicts upside down. */
    if (fit.slope < LEAST_SLOPE)
        return CALIBRATION_PLAIN;
    fit.threshold = best_f1(outcomes, count, naggressive) / 2;
    return fit;
}

bool calibration_is_sound(const struct calibration *calibration)
{
    return isfinite(calibration->slope) && calibration->slope > 0
        && isfinite(calibration->intercept) && calibration->threshold >= 0
        && calibration->threshold <= 1;
}
