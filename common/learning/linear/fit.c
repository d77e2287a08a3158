#include "common/learning/linear/fit.h"

#include <stdatomic.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/parallel.h"
#include "common/learning/linear/base.h"
#include "common/learning/linear/emphasis.h"
#include "common/learning/linear/shortlist.h"

enum {
    /* Fewer rows of a class than this say nothing reliable about a cost or a calibration. */
    LEAST_TO_SEARCH = 5,
    /* A search holds a solver for each class in each fold. */
    MOST_CLASSES_TO_SEARCH = 16,
};

/* What was settled for one head before its final training. */
struct head_plan {
    struct subset rows; /* where it is known */
    struct ngram_tally *tallies;
    enum regime regime;
    double cost; /* 0: the head stays as the base has it */
    size_t nfolds;
};

struct fitting {
    struct design design;
    const struct fit_job *job;
    struct svm_model *model;
    struct head_plan *plans;
    double searched_cost; /* that of the first head to be searched serves the rest; or 0 */
    float *learnt;        /* [n-grams x outputs] */
    atomic_bool stalled;
};

static bool make_inner_folds(const struct fitting *fitting, const struct head *head,
                             const struct head_plan *plan, struct folds *folds)
{
    const struct svm_options *options = fitting->design.options;
    const struct examples *examples = fitting->design.corpus->examples;
    const size_t least = plan->regime == REGIME_PATCHING ? 2 : LEAST_TO_SEARCH;
    struct error too_few_rows = {0};
    bool enough = false;

    for (size_t k = head->first; k < head->first + head->width; k++) {
        size_t npositive = examples_count_positive(examples, plan->rows, k);

        enough |= npositive >= least && plan->rows.count - npositive >= least;
    }
    return options->inner_folds > 0 && enough
        && folds_make(folds, examples, plan->rows, options->inner_folds, options->seed,
                      &too_few_rows);
}

static struct ladder costs_to_try(const struct fitting *fitting, const struct head *head,
                                  const struct head_plan *plan)
{
    const double usual = BALANCES[plan->regime].usual_cost;

    if (fitting->design.options->cost > 0)
        return (struct ladder){.first = fitting->design.options->cost, .count = 1};
    if (plan->regime == REGIME_FRESH && fitting->searched_cost > 0)
        return (struct ladder){.first = fitting->searched_cost, .count = 1};
    if (plan->nfolds == 0 || plan->regime == REGIME_PATCHING
        || head->width > MOST_CLASSES_TO_SEARCH)
        return (struct ladder){.first = usual, .count = 1};
    /* A few hundred rows can tell only whether the base is clearly better left much as it is. */
    if (plan->regime == REGIME_ADAPTING)
        return (struct ladder){.first = usual / 8, .step = 8, .count = 2, .slack = 0.008};
    return (struct ladder){.first = usual / 8, .step = 2, .count = 10, .slack = -0.0005};
}

/* Sets the head's calibration and its use of windows, or leaves it to the base. */
static void adopt(struct fitting *fitting, const struct head *head, struct head_plan *plan,
                  const struct finding *finding)
{
    const struct svm_corpus *corpus = fitting->design.corpus;
    struct calibration *calibrations = fitting->model->model.calibrations, own;

    plan->cost = finding->cost;
    if (finding->nlong > 0) {
        calibration_fit(calibrations, head, &finding->outcomes);
        own = calibrations[head->first];
        calibrations[head->first] = CALIBRATION_PLAIN;
        windows_choose(&fitting->model->rules[head->first], finding->long_posts, finding->nlong,
                       &own);
    }
    if (corpus->options->calibration == CALIBRATION_PLATT && plan->regime != REGIME_PATCHING) {
        calibration_fit(calibrations, head, &finding->outcomes);
        calibration_tune(calibrations, head, &finding->outcomes, &corpus->options->metric);
    }
    if (corpus->base == NULL || base_is_matched(corpus, head, &finding->outcomes, calibrations))
        return;
    plan->cost = 0;
    memcpy(calibrations + head->first, corpus->base->model->model.calibrations + head->first,
           head->width * sizeof *calibrations);
}

static void plan_head(struct fitting *fitting, const struct head *head, struct head_plan *plan)
{
    const struct design *design = &fitting->design;
    const struct svm_corpus *corpus = design->corpus;
    struct folds folds = {0};

    plan->rows = examples_known(corpus->examples, fitting->job->rows, head->first);
    plan->tallies = inventory_tally(&corpus->inventory, plan->rows);
    plan->regime = corpus->base != NULL ? base_regime(corpus, head, plan->rows) : REGIME_FRESH;
    plan->nfolds = make_inner_folds(fitting, head, plan, &folds) ? folds.count : 0;

    const struct search_plan search = {
        design,
        head,
        plan->regime,
        &folds,
        costs_to_try(fitting, head, plan),
        .tries_windows = plan->regime == REGIME_FRESH && head_is_binary(head) && !design->worst_part
            && !design->options->no_passages,
        .nthreads = fitting->job->nthreads,
    };

    plan->cost = plan->rows.count > 0 ? search.ladder.first : 0;
    if (plan->nfolds > 0) {
        struct finding finding = search_folds(&search);

        fitting->searched_cost = finding.cost;
        adopt(fitting, head, plan, &finding);
        finding_free(&finding);
    }
    folds_free(&folds);
}

static void take_weights(struct fitting *fitting, const struct output_fit *fit)
{
    struct svm_model *model = fitting->model;
    const size_t noutputs = model->model.task.noutputs, k = fit->output;

    model->rules[k].bias += fit->solver.bias;
    if (fit->regime != REGIME_FRESH)
        model->rules[k].window_bias += fit->solver.bias;
    for (size_t j = 0; j < model->model.needs.features.count; j++)
        model->feature_weights[j * noutputs + k] += (float)output_fit_feature(fit, j);
    for (size_t j = 0; j < fit->solver.problem.nngrams; j++)
        fitting->learnt[j * noutputs + k] = fit->solver.ngrams[j].weight;
}

static void solve_output(void *context, size_t output)
{
    struct fitting *fitting = context;
    const struct svm_options *options = fitting->design.options;
    const struct head *head = fitting->model->model.task.heads;

    while (output >= head->first + head->width)
        head++;

    const struct head_plan *plan = &fitting->plans[head - fitting->model->model.task.heads];
    struct output_fit fit = {.design = &fitting->design, .output = output, .regime = plan->regime};

    if (plan->cost == 0)
        return;
    output_fit_start(&fit, plan->rows, plan->tallies);
    if (!svm_solve(&fit.solver, plan->cost, options->tolerance))
        fitting->stalled = true;
    if (options->verbose)
        notice("C %g: objective %.10g", plan->cost, svm_solver_objective(&fit.solver, plan->cost));
    take_weights(fitting, &fit);
    svm_solver_free(&fit.solver);
}

/* Moves a binary head's scores so that those which are flagged are the positive ones. No
 * probability changes. */
static void put_threshold_at_zero(struct svm_model *model, size_t output, double wanted)
{
    struct calibration *calibration = &model->model.calibrations[output];

    calibration->threshold = wanted >= 0 ? wanted : calibration->threshold;
    if (calibration->threshold <= 0 || calibration->threshold >= 1)
        return;

    double log_odds = log(calibration->threshold / (1 - calibration->threshold));

    score_rule_shift(&model->rules[output],
                     (calibration->intercept - log_odds) / calibration->slope);
    calibration->intercept = log_odds;
}

static void finish_rules(const struct fitting *fitting)
{
    struct svm_model *model = fitting->model;
    const struct task *task = &model->model.task;

    for (size_t k = 0; fitting->design.options->no_passages && k < task->noutputs; k++)
        model->rules[k].passages = PASSAGES_NEVER;
    for (const struct head *head = task->heads; head < task->heads + task->nheads; head++)
        if (head_is_binary(head))
            put_threshold_at_zero(model, head->first, fitting->design.options->threshold);
}

static struct svm_model *start_model(const struct design *design, struct subset rows)
{
    const struct svm_corpus *corpus = design->corpus;
    const struct svm_options *options = corpus->options;
    struct svm_model *model = svm_model_new(&corpus->examples->task, &corpus->trainer.needs);

    model->reading = corpus->terms.reading;
    model->record = (struct svm_record){
        .scaling = (uint32_t)options->scaling,
        .balanced = options->class_weight == CLASS_WEIGHT_BALANCED,
        .seed = options->seed,
        .nrows = rows.count,
        .naggressive = examples_count_positive(corpus->examples, rows, 0),
        .tolerance = options->tolerance,
    };
    memcpy(model->scales, design->scales,
           corpus->examples->feature_names.count * sizeof *model->scales);
    for (uint32_t k = 0; k < corpus->examples->task.noutputs; k++)
        model->rules[k] =
            design->worst_part ? worst_part_rule(k) : (struct score_rule){.window_column = k};
    if (corpus->base != NULL)
        base_copy(corpus->base, model);
    return model;
}

/* The record and the remarks are of the first head that had labels. */
static void remark(const struct fitting *fitting, size_t nexceptions)
{
    const struct svm_options *options = fitting->design.options;
    const struct head_plan *plan = fitting->plans;
    struct svm_record *record = &fitting->model->record;

    while (plan->rows.count == 0 && plan + 1 < fitting->plans + fitting->model->model.task.nheads)
        plan++;
    record->inner_folds = (uint32_t)plan->nfolds;
    record->regime = plan->cost == 0 ? REGIME_PATCHING : plan->regime;
    record->cost = plan->cost;
    if (fitting->stalled)
        notice("the solver stalled short of the optimum; %s",
               options->scaling == SCALING_NONE
                   ? "let it scale the features (leave out --scaling none), or lower --cost"
                   : "lower --cost, or raise --tolerance");
    if (fitting->job->count > 1)
        return;
    if (plan->cost == 0)
        notice("no general change did as well as the base on these rows; its %zu mistakes are "
               "learnt as exceptions",
               nexceptions);
    else if (plan->regime == REGIME_PATCHING)
        notice("these rows are no fair sample of both classes, so the base's mistakes on them are "
               "learnt as exceptions; add verdicts that it got right, and it will learn more");
    else if (options->inner_folds > 0 && plan->nfolds == 0)
        notice("too few rows of a class to calibrate; the probabilities are rough");
}

struct model *svm_fit(struct trainer *trainer, const struct fit_job *job, struct error *err)
{
    const struct svm_corpus *corpus = (const struct svm_corpus *)trainer;
    const struct task *task = &corpus->examples->task;
    struct fitting fitting = {
        .job = job,
        .plans = allocate(task->nheads, sizeof *fitting.plans),
        .learnt = allocate(corpus->inventory.names.count * task->noutputs, sizeof(float)),
    };

    (void)err;
    design_make(&fitting.design, corpus, job->rows);
    fitting.model = start_model(&fitting.design, job->rows);
    for (size_t h = 0; h < task->nheads; h++) {
        if (job->count == 1)
            notice_progress("training on %zu rows, label %zu of %zu", job->rows.count, h + 1,
                            task->nheads);
        plan_head(&fitting, &task->heads[h], &fitting.plans[h]);
    }
    parallel_for(task->noutputs, job->nthreads, solve_output, &fitting);
    svm_model_set_ngrams(fitting.model, shortlist_ngrams(corpus, job->rows, fitting.learnt));
    finish_rules(&fitting);
    remark(&fitting,
           corpus->base != NULL ? base_add_exceptions(corpus, fitting.model, job->rows) : 0);
    for (size_t h = 0; h < task->nheads; h++) {
        free(fitting.plans[h].rows.rows);
        free(fitting.plans[h].tallies);
    }
    free(fitting.plans);
    free(fitting.learnt);
    design_free(&fitting.design);
    return &fitting.model->model;
}
