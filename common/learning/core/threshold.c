/* calibration_tune: where to draw the line.
 *
 * The threshold with the best held-out score is mostly noise. For F1, half of that best score is
 * optimal for calibrated probabilities (Lipton, Elkan and Naryanaswamy 2014), and far steadier.
 * For other metrics the same calm comes from counting each row partly by its own probabilities. */
#include "common/base/memory.h"
#include "common/learning/core/calibration.h"

/* A binary head is taken as the two classes no and yes. */
struct table {
    size_t count, width;
    double *probabilities, *truths; /* [count x width] */
};

static void table_add(struct table *table, const struct head *head, const double *probabilities,
                      const float *targets)
{
    double *chances = table->probabilities + table->count * table->width;
    double *truths = table->truths + table->count++ * table->width;
    size_t shift = table->width - head->width;

    chances[0] = 1 - probabilities[head->first];
    truths[0] = 1 - targets[head->first];
    for (size_t k = 0; k < head->width; k++) {
        chances[shift + k] = probabilities[head->first + k];
        truths[shift + k] = targets[head->first + k];
    }
}

static struct table table_of(const struct calibration *calibrations, const struct head *head,
                             const struct outcomes *outcomes)
{
    const size_t noutputs = outcomes->examples->task.noutputs;
    const size_t width = head_is_binary(head) ? 2 : head->width;
    struct table table = {0, width, allocate(outcomes->rows.count * width, sizeof(double)),
                          allocate(outcomes->rows.count * width, sizeof(double))};
    double *probabilities = allocate(noutputs, sizeof *probabilities);

    for (size_t i = 0; i < outcomes->rows.count; i++) {
        const float *targets = examples_targets(outcomes->examples, outcomes->rows.rows[i]);

        if (isnan(targets[head->first]))
            continue;
        calibration_apply(calibrations, head, outcomes->scores + i * noutputs, probabilities);
        table_add(&table, head, probabilities, targets);
    }
    free(probabilities);
    return table;
}

/* A row, and the threshold of one class below which the row is given that class. */
struct turn {
    double threshold;
    uint32_t row, rival;
};

static int highest_first(const void *left, const void *right)
{
    const struct turn *a = left, *b = right;

    return (a->threshold < b->threshold) - (a->threshold > b->threshold);
}

static double best_f1(const struct table *table)
{
    struct turn *turns = allocate(table->count, sizeof *turns);
    double best = 0, found = 0, npositive = 0;

    for (uint32_t i = 0; i < table->count; i++) {
        turns[i] = (struct turn){.threshold = table->probabilities[2 * i + 1], .row = i};
        npositive += table->truths[2 * i + 1];
    }
    qsort(turns, table->count, sizeof *turns, highest_first);
    for (size_t i = 0; i < table->count; i++) {
        found += table->truths[2 * turns[i].row + 1];
        if (i + 1 == table->count || turns[i + 1].threshold != turns[i].threshold)
            best = fmax(best, 2 * found / (npositive + (double)(i + 1)));
    }
    free(turns);
    return best > 0 && npositive < (double)table->count ? best : 1;
}

/* Counts a row, `times` over, as given a class. */
static void count_row(double *counts, const struct table *table, size_t row, size_t class,
                      double times)
{
    const double trust = 0.8; /* in the probabilities, against the label */

    for (size_t k = 0, at = row * table->width; k < table->width; k++, at++)
        counts[k * table->width + class] +=
            times * (trust * table->probabilities[at] + (1 - trust) * table->truths[at]);
}

static struct turn turn_of(const struct table *table, uint32_t row, const double *thresholds,
                           size_t class)
{
    const double *chances = table->probabilities + row * table->width;
    uint32_t rival = class == 0;

    for (uint32_t k = 0; k < table->width; k++)
        if (k != class && chances[k] * thresholds[rival] > chances[rival] * thresholds[k])
            rival = k;
    return (struct turn){chances[class] * thresholds[rival] / fmax(chances[rival], 1e-12), row,
                         rival};
}

/* Lowers one class's threshold by small steps, with the others held still, and keeps the best. */
static void tune_class(const struct table *table, double *thresholds, size_t class,
                       const struct metric *metric)
{
    enum { STEPS_AN_OCTAVE = 8, OCTAVES = 7 };
    struct turn *turns = allocate(table->count, sizeof *turns);
    double *counts = allocate(table->width * table->width, sizeof *counts);
    double best = -1;
    size_t next = 0;

    for (uint32_t i = 0; i < table->count; i++) {
        turns[i] = turn_of(table, i, thresholds, class);
        count_row(counts, table, i, turns[i].rival, 1);
    }
    qsort(turns, table->count, sizeof *turns, highest_first);
    for (int step = OCTAVES * STEPS_AN_OCTAVE; step >= -OCTAVES * STEPS_AN_OCTAVE; step--) {
        double threshold = exp2((double)step / STEPS_AN_OCTAVE);

        for (; next < table->count && turns[next].threshold >= threshold; next++) {
            count_row(counts, table, turns[next].row, turns[next].rival, -1);
            count_row(counts, table, turns[next].row, class, 1);
        }
        double value = metric_value(metric, counts, table->width);

        /* Among equals, the nearest to no preference. */
        if (value > best + 1e-9 || (value > best - 1e-9 && step >= 0)) {
            best = value;
            thresholds[class] = threshold;
        }
    }
    free(counts);
    free(turns);
}

static void tune_classes(struct calibration *own, const struct head *head,
                         const struct table *table, const struct metric *metric)
{
    double *thresholds = allocate(table->width, sizeof *thresholds), total = 0;

    for (size_t k = 0; k < table->width; k++)
        thresholds[k] = 1;
    for (int round = 0; metric->kind != METRIC_ACCURACY && round < 2; round++)
        for (size_t k = 0; k < table->width; k++)
            tune_class(table, thresholds, k, metric);
    for (size_t k = 0; k < table->width; k++)
        total += thresholds[k];
    for (size_t k = 0; k < head->width; k++)
        own[k].threshold = thresholds[table->width - head->width + k] / total;
    free(thresholds);
}

bool metric_suits_task(const struct metric *metric, const struct task *task, struct error *err)
{
    struct error unfit = {0};

    for (size_t h = task->nheads; h-- > 0;) {
        struct metric bound = *metric;

        if (metric_bind(&bound, &task->heads[h].classes, &unfit))
            return true;
    }
    *err = unfit;
    return false;
}

struct metric metric_for_head(const struct metric *metric, const struct head *head)
{
    struct metric bound = *metric;
    struct error unfit = {0};

    /* On a hard task, F1 of the positive class is highest when nearly everything is flagged. Macro
     * F1 is not, and costs that F1 next to nothing on an easy one. Several labels are scored by the
     * mean of their own F1s. */
    if (bound.kind == METRIC_DEFAULT && head->name[0] == '\0')
        bound.kind = METRIC_MACRO_F1;
    if (metric_bind(&bound, &head->classes, &unfit))
        return bound;
    return (struct metric){.kind = head_is_binary(head) ? METRIC_F1 : METRIC_MACRO_F1,
                           .class_number = 1};
}

void calibration_tune(struct calibration *calibrations, const struct head *head,
                      const struct outcomes *outcomes, const struct metric *metric)
{
    struct calibration *own = calibrations + head->first;
    struct table table = table_of(calibrations, head, outcomes);
    struct metric bound = metric_for_head(metric, head);

    if (head_is_binary(head) && bound.kind == METRIC_F1 && bound.class_number == 1)
        own->threshold = own->slope == 1 && own->intercept == 0 ? 0.5 : best_f1(&table) / 2;
    else
        tune_classes(own, head, &table, &bound);
    free(table.probabilities);
    free(table.truths);
}
