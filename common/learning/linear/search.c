#include "common/learning/linear/search.h"

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/parallel.h"

/* Choosing between costs needs no more precision than this. */
static const double SEARCH_TOLERANCE = 0.3;

struct trial {
    struct subset training, held_out;
    size_t place; /* of its held-out rows among the search's */
    struct ngram_tally *tallies;
};

struct search {
    const struct search_plan *plan;
    struct trial *trials;    /* by fold */
    struct output_fit *fits; /* [folds x the head's outputs] */
    double cost;
    bool is_last;
    double *scores;
    double *windows; /* by held-out row; NULL if not wanted */
};

static void tally_trial(void *context, size_t fold)
{
    const struct search *search = context;

    search->trials[fold].tallies =
        inventory_tally(&search->plan->design->corpus->inventory, search->trials[fold].training);
}

static double window_of(const struct output_fit *fit, uint32_t row)
{
    size_t nterms = inventory_row(&fit->design->corpus->inventory, row).nterms;

    return nterms > WINDOWS_ABOVE ? output_fit_peak(fit, row) : NAN;
}

static void run_trial(void *context, size_t number)
{
    const struct search *search = context;
    const struct search_plan *plan = search->plan;
    const struct trial *trial = &search->trials[number / plan->head->width];
    const size_t noutputs = plan->design->corpus->examples->task.noutputs;
    struct output_fit *fit = &search->fits[number];

    if (fit->design == NULL) {
        *fit = (struct output_fit){.design = plan->design,
                                   .regime = plan->regime,
                                   .output = plan->head->first + number % plan->head->width};
        output_fit_start(fit, trial->training, trial->tallies);
    }
    /* A stall is reported by the final training, on more rows, where it matters. */
    svm_solve(&fit->solver, search->cost, SEARCH_TOLERANCE);
    for (size_t i = 0; i < trial->held_out.count; i++) {
        search->scores[(trial->place + i) * noutputs + fit->output] =
            output_fit_score(fit, trial->held_out.rows[i]);
        if (search->windows != NULL)
            search->windows[trial->place + i] = window_of(fit, trial->held_out.rows[i]);
    }
    if (search->is_last)
        svm_solver_free(&fit->solver);
}

static struct trial *plan_trials(const struct folds *folds, uint32_t *rows)
{
    struct trial *trials = allocate(folds->count, sizeof *trials);

    for (size_t fold = 0, place = 0; fold < folds->count; fold++) {
        struct trial *trial = &trials[fold];

        folds_split(folds, fold, &trial->training, &trial->held_out);
        trial->place = place;
        memcpy(rows + place, trial->held_out.rows, trial->held_out.count * sizeof *rows);
        place += trial->held_out.count;
    }
    return trials;
}

static void keep(struct finding *finding, const struct search *search)
{
    const struct outcomes *outcomes = &finding->outcomes;
    const size_t noutputs = outcomes->examples->task.noutputs, output = search->plan->head->first;

    finding->cost = search->cost;
    memcpy((double *)outcomes->scores, search->scores,
           outcomes->rows.count * noutputs * sizeof(double));
    finding->nlong = 0;
    for (size_t i = 0; search->windows != NULL && i < outcomes->rows.count; i++) {
        uint32_t row = outcomes->rows.rows[i];

        if (!isnan(search->windows[i]))
            finding->long_posts[finding->nlong++] = (struct long_post){
                search->scores[i * noutputs + output], search->windows[i],
                inventory_row(&search->plan->design->corpus->inventory, row).nterms,
                examples_targets(outcomes->examples, row)[output]};
    }
}

static void climb(struct search *search, struct finding *finding)
{
    const struct search_plan *plan = search->plan;
    struct outcomes tried = {finding->outcomes.examples, finding->outcomes.rows, search->scores};
    struct calibration *calibrations =
        allocate(tried.examples->task.noutputs, sizeof *calibrations);
    double best_loss = INFINITY;

    for (int step = 0; step < plan->ladder.count; step++) {
        search->is_last = step + 1 == plan->ladder.count;
        parallel_for(plan->folds->count * plan->head->width, plan->nthreads, run_trial, search);

        bool measured = plan->ladder.count > 1 || plan->design->options->verbose;
        double loss = measured ? calibration_fit(calibrations, plan->head, &tried) : 0;

        if (plan->design->options->verbose)
            notice("C %g: held-out log loss %.5f", search->cost, loss);
        if (loss >= best_loss + plan->ladder.slack)
            break;
        keep(finding, search);
        best_loss = loss;
        search->cost *= plan->ladder.step;
    }
    free(calibrations);
}

struct finding search_folds(const struct search_plan *plan)
{
    const struct examples *examples = plan->design->corpus->examples;
    const size_t nrows = plan->folds->whole.count, nscores = nrows * examples->task.noutputs;
    const size_t nfits = plan->folds->count * plan->head->width;
    struct finding finding = {
        .outcomes = {examples,
                     {allocate(nrows, sizeof(uint32_t)), nrows},
                     allocate(nscores, sizeof(double))},
        .long_posts = allocate(nrows, sizeof *finding.long_posts),
    };
    struct search search = {
        .plan = plan,
        .trials = plan_trials(plan->folds, finding.outcomes.rows.rows),
        .fits = allocate(nfits, sizeof *search.fits),
        .cost = plan->ladder.first,
        .scores = allocate(nscores, sizeof *search.scores),
        .windows = plan->tries_windows ? allocate(nrows, sizeof *search.windows) : NULL,
    };

    parallel_for(plan->folds->count, plan->nthreads, tally_trial, &search);
    climb(&search, &finding);
    for (size_t i = 0; i < nfits; i++)
        svm_solver_free(&search.fits[i].solver);
    for (size_t fold = 0; fold < plan->folds->count; fold++) {
        free(search.trials[fold].training.rows);
        free(search.trials[fold].held_out.rows);
        free(search.trials[fold].tallies);
    }
    free(search.trials);
    free(search.fits);
    free(search.scores);
    free(search.windows);
    return finding;
}

void finding_free(struct finding *finding)
{
    free(finding->outcomes.rows.rows);
    free((double *)finding->outcomes.scores);
    free(finding->long_posts);
}
