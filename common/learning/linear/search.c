#include "common/learning/linear/search.h"

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/parallel.h"

/* Choosing between costs needs no more precision than this. */
static const double SEARCH_TOLERANCE = 0.3;

struct trial {
    struct subset training, held_out;
    struct svm_solver solver;
    double *scores; /* its share of the search's */
};

struct search {
    const struct design *design;
    enum scope scope;
    struct trial *trials;
    double cost;
};

static void run_trial(void *context, size_t fold)
{
    const struct search *search = context;
    struct trial *trial = &search->trials[fold];

    if (trial->solver.alphas == NULL)
        design_start_solver(search->design, search->scope, trial->training, &trial->solver);
    /* A stall is reported by the final training, on more rows, where it matters. */
    svm_solve(&trial->solver, search->cost, SEARCH_TOLERANCE);
    for (size_t i = 0; i < trial->held_out.count; i++) {
        const struct svm_row *row = &search->design->rows[search->scope][trial->held_out.rows[i]];

        trial->scores[i] = svm_solver_score(&trial->solver, row);
    }
}

static struct trial *plan_trials(const struct folds *folds, uint32_t *rows, double *scores)
{
    struct trial *trials = allocate(folds->count, sizeof *trials);

    for (size_t fold = 0; fold < folds->count; fold++) {
        folds_split(folds, fold, &trials[fold].training, &trials[fold].held_out);
        trials[fold].scores = scores;
        scores += trials[fold].held_out.count;
        rows =
            mempcpy(rows, trials[fold].held_out.rows, trials[fold].held_out.count * sizeof *rows);
    }
    return trials;
}

static void free_trials(struct trial *trials, size_t count)
{
    for (size_t fold = 0; fold < count; fold++) {
        svm_solver_free(&trials[fold].solver);
        free(trials[fold].training.rows);
        free(trials[fold].held_out.rows);
    }
    free(trials);
}

struct choice search_folds(const struct design *design, enum scope scope, const struct folds *folds,
                           struct ladder ladder, size_t nthreads)
{
    const size_t nrows = folds->whole.count;
    const struct examples *examples = design->corpus->examples;
    double *scores = allocate(nrows, sizeof *scores);
    const struct outcomes outcomes = {examples, {allocate(nrows, sizeof(uint32_t)), nrows}, scores};
    struct search search = {design, scope, plan_trials(folds, outcomes.rows.rows, scores),
                            ladder.first};
    struct choice best = {search.cost, CALIBRATION_PLAIN};
    double best_loss = INFINITY;

    for (int step = 0; step < ladder.count; step++) {
        parallel_for(folds->count, nthreads, run_trial, &search);

        struct calibration calibration;
        double loss = calibration_fit(&calibration, examples->task.heads, &outcomes);

        if (design->options->verbose)
            notice("C %g: held-out log loss %.5f", search.cost, loss);
        if (loss >= best_loss + ladder.slack)
            break;
        calibration_tune(&calibration, examples->task.heads, &outcomes, &design->options->metric);
        best = (struct choice){search.cost, calibration};
        best_loss = loss;
        search.cost *= ladder.step;
    }
    free_trials(search.trials, folds->count);
    free(outcomes.rows.rows);
    free(scores);
    return best;
}
