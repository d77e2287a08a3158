#include "common/learning/neural/fit.h"

#include "common/base/notice.h"
#include "common/learning/core/folds.h"
#include "common/learning/neural/freeze.h"
#include "common/learning/neural/scoring.h"

/* Fewer held-out rows of a class than this would calibrate worse than none. */
enum { FEWEST_TO_CALIBRATE = 15 };

static bool can_calibrate(const struct network_job *job, const struct head *head)
{
    const struct examples *examples = job->dataset->examples;
    struct subset known = examples_known(examples, job->fit.rows, head->first);
    size_t rarest = SIZE_MAX;

    for (size_t k = head->first; k < head->first + head->width; k++) {
        size_t yes = examples_count_positive(examples, known, k), no = known.count - yes;

        rarest = yes < rarest ? yes : rarest;
        rarest = no < rarest ? no : rarest;
    }
    free(known.rows);
    return (double)rarest * job->settings->held_out >= FEWEST_TO_CALIBRATE;
}

/* Holds out nothing if the rows are too few. The caller frees the rows of both. */
static void hold_out(const struct network_job *job, struct subset *training,
                     struct subset *held_out)
{
    const struct examples *examples = job->dataset->examples;
    struct subset rows = job->fit.rows;
    double share = job->settings->held_out;
    struct folds folds = {0};
    struct error unsplittable = {0};
    bool worthwhile = false;

    for (size_t h = 0; h < examples->task.nheads; h++)
        worthwhile |= can_calibrate(job, &examples->task.heads[h]);
    if (worthwhile
        && folds_make(&folds, examples, rows, (size_t)lround(fmin(1 / share, MAX_FOLDS)),
                      job->settings->seed, &unsplittable)) {
        folds_split(&folds, 0, training, held_out);
    } else {
        *held_out = (struct subset){0};
        *training = (struct subset){allocate(rows.count, sizeof(uint32_t)), rows.count};
        memcpy(training->rows, rows.rows, rows.count * sizeof(uint32_t));
        if (share > 0 && job->fit.number == 0)
            notice("too few rows to hold some out, so probabilities are not calibrated");
    }
    folds_free(&folds);
}

/* The likeliest class is best for accuracy, and dividing each probability by its prior is best
 * for the mean recall (Menon et al. 2021). Macro F1 lies between. */
static void favour_rare_classes(struct calibration *calibrations, const struct network_job *job,
                                const struct head *head)
{
    struct calibration *own = calibrations + head->first;
    double total = 0;

    for (size_t k = 0; k < head->width; k++) {
        own[k].threshold = sqrt(dataset_prior(job->dataset, job->fit.rows, head->first + k));
        total += own[k].threshold;
    }
    for (size_t k = 0; k < head->width; k++)
        own[k].threshold /= total;
}

static void calibrate(const struct network *network, struct calibration *calibrations,
                      const struct network_job *job, struct subset held_out)
{
    const struct task *task = &job->dataset->examples->task;
    const struct metric *metric = &job->settings->metric;
    double *scores = score_rows(network, job->dataset, held_out, job->fit.nthreads);
    const struct outcomes outcomes = {job->dataset->examples, held_out, scores};

    for (const struct head *head = task->heads; head < task->heads + task->nheads; head++)
        if (held_out.count > 0 && can_calibrate(job, head)) {
            calibration_fit(calibrations, head, &outcomes);
            calibration_tune(calibrations, head, &outcomes, metric);
        } else if (!head_is_binary(head) && job->base == NULL && metric->kind != METRIC_ACCURACY) {
            favour_rare_classes(calibrations, job, head);
        }
    free(scores);
}

/* A few corrections would be over in a few steps, and lost among the anchors. So they are repeated,
 * and the anchors keep all that they do not concern where it was. */
static void add_rehearsal(struct subset *rows, const struct dataset *dataset)
{
    enum { WANTED_ROWS = 256, MOST_REPEATS = 16 };
    size_t own = rows->count, repeats = (WANTED_ROWS + own - 1) / own;

    rows->count *= repeats < MOST_REPEATS ? repeats : MOST_REPEATS;
    rows->rows =
        reallocate(rows->rows, rows->count + dataset->texts.count - dataset->examples->count,
                   sizeof *rows->rows);
    for (size_t i = own; i < rows->count; i++)
        rows->rows[i] = rows->rows[i - own];
    for (size_t row = dataset->examples->count; row < dataset->texts.count; row++)
        rows->rows[rows->count++] = (uint32_t)row;
}

static bool train(struct network *network, const struct network_job *job, struct subset *rows,
                  struct error *err)
{
    struct random random = {job->settings->seed};

    if (job->base != NULL) {
        *network = network_copy(job->base, job->dataset);
        add_rehearsal(rows, job->dataset);
    } else if (!network_start(network, job->dataset, *rows, job->settings, &random, err)) {
        return false;
    }
    descend_rows(network, job, *rows, &random);
    if (!network_is_sound(network))
        return error_set(err,
                         "training diverged: its weights overflowed; lower the learning rates");
    network_freeze(network, job, *rows);
    return true;
}

bool fit_network(struct network *network, struct calibration *calibrations,
                 const struct network_job *job, struct error *err)
{
    struct subset training, held_out;

    hold_out(job, &training, &held_out);

    bool ok = train(network, job, &training, err);

    if (ok)
        calibrate(network, calibrations, job, held_out);
    free(training.rows);
    free(held_out.rows);
    return ok;
}
