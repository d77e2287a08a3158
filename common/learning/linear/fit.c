#include "common/learning/linear/fit.h"

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/parallel.h"
#include "common/learning/linear/search.h"
#include "common/learning/linear/shortlist.h"

/* Fewer rows of a class than this say nothing reliable about a cost or a calibration. */
enum { LEAST_TO_SEARCH = 5 };

enum { PASSAGES_ABOVE = 32 };

/* In log odds. It holds the default model's false alarms on a hundred words of harmless OffendES
 * comments to under one in twenty. */
static const double LENGTH_PENALTY = 0.6;

struct fitting {
    struct design design;
    struct subset training;
    size_t nscopes; /* 1 if the weights for posts serve for passages too */
    size_t nfolds;
    struct choice choices[NSCOPES];
    struct svm_solver solvers[NSCOPES];
    bool converged[NSCOPES];
};

static bool make_inner_folds(const struct fitting *fitting, struct folds *folds)
{
    const struct svm_options *options = fitting->design.options;
    const struct examples *examples = fitting->design.corpus->examples;
    size_t naggressive = examples_count_positive(examples, fitting->training, 0);
    struct error too_few_rows = {0};

    return options->inner_folds > 0 && fitting->design.regime != REGIME_PATCHING
        && naggressive >= LEAST_TO_SEARCH
        && fitting->training.count - naggressive >= LEAST_TO_SEARCH
        && folds_make(folds, examples, fitting->training, options->inner_folds, options->seed,
                      &too_few_rows);
}

static struct ladder costs_to_try(const struct fitting *fitting)
{
    const double usual = BALANCES[fitting->design.regime].usual_cost;

    if (fitting->design.options->cost > 0)
        return (struct ladder){.first = fitting->design.options->cost, .count = 1};
    if (fitting->nfolds == 0)
        return (struct ladder){.first = usual, .count = 1};
    /* A few hundred rows can tell only whether the base is clearly better left much as it is. */
    if (fitting->design.regime == REGIME_ADAPTING)
        return (struct ladder){.first = usual / 8, .step = 8, .count = 2, .slack = 0.008};
    return (struct ladder){.first = usual / 8, .step = 2, .count = 10, .slack = -0.0005};
}

static void choose(struct fitting *fitting, size_t nthreads)
{
    const struct svm_model *base = fitting->design.corpus->base;
    struct calibration usual = base != NULL ? base->settings.calibration : CALIBRATION_PLAIN;
    struct folds folds = {0};

    fitting->nfolds = make_inner_folds(fitting, &folds) ? folds.count : 0;

    struct ladder ladder = costs_to_try(fitting);

    for (size_t scope = 0; scope < fitting->nscopes; scope++) {
        struct choice *choice = &fitting->choices[scope];

        *choice = fitting->nfolds > 0
            ? search_folds(&fitting->design, scope, &folds, ladder, nthreads)
            : (struct choice){ladder.first, usual};
        if (fitting->design.options->calibration == CALIBRATION_NONE)
            choice->calibration = usual;
        ladder = (struct ladder){.first = choice->cost, .count = 1};
    }
    folds_free(&folds);
}

static void solve_scope(void *context, size_t scope)
{
    struct fitting *fitting = context;

    design_start_solver(&fitting->design, scope, fitting->training, &fitting->solvers[scope]);
    fitting->converged[scope] = svm_solve(&fitting->solvers[scope], fitting->choices[scope].cost,
                                          fitting->design.options->tolerance);
}

static void record_settings(struct svm_settings *settings, const struct fitting *fitting)
{
    const struct svm_options *options = fitting->design.options;
    const struct svm_corpus *corpus = fitting->design.corpus;

    *settings = (struct svm_settings){
        .calibration = fitting->choices[SCOPE_POST].calibration,
        .positive_label = 1,
        .word_source = corpus->source,
        .ignored = corpus->ignored,
        .passages_above = options->no_passages ? 0 : PASSAGES_ABOVE,
        .scaling =
            corpus->base != NULL ? corpus->base->settings.scaling : (unsigned)options->scaling,
        .balanced = options->class_weight == CLASS_WEIGHT_BALANCED,
        .inner_folds = (uint32_t)fitting->nfolds,
        .regime = fitting->design.regime,
        .seed = options->seed,
        .nrows = fitting->training.count,
        .naggressive = examples_count_positive(corpus->examples, fitting->training, 0),
        .cost = fitting->choices[SCOPE_POST].cost,
        .tolerance = options->tolerance,
    };
    settings->length_penalty = LENGTH_PENALTY / settings->calibration.slope;
    if (options->threshold >= 0)
        settings->calibration.threshold = options->threshold;
}

static void take_features(struct svm_model *model, const struct fitting *fitting)
{
    const struct svm_corpus *corpus = fitting->design.corpus;
    const struct names *names = &corpus->examples->feature_names;

    model->scales = allocate(names->count, sizeof *model->scales);
    model->feature_weights = allocate(names->count, sizeof *model->feature_weights);
    for (uint32_t j = 0; j < names->count; j++) {
        names_add(&model->model.needs.features, names_get(names, j));
        model->scales[j] = fitting->design.scales[j];
        model->feature_weights[j] = (corpus->base != NULL ? corpus->base->feature_weights[j] : 0)
            + (float)design_feature_weight(&fitting->design, &fitting->solvers[SCOPE_POST], j);
    }
}

static void take_weights(struct svm_model *model, const struct fitting *fitting)
{
    const struct svm_corpus *corpus = fitting->design.corpus;
    const struct ngram_weight *learnt[NSCOPES];

    for (size_t scope = 0; scope < NSCOPES; scope++) {
        const struct svm_solver *solver = &fitting->solvers[scope % fitting->nscopes];

        learnt[scope] = solver->ngrams;
        model->settings.biases[scope] =
            solver->bias + (corpus->base != NULL ? corpus->base->settings.biases[scope] : 0);
    }
    take_features(model, fitting);
    shortlist_ngrams(model, corpus, fitting->training, learnt, fitting->design.options->max_ngrams);
}

/* Makes a passage's score mean the same probability as a post's. */
static void align_passages(struct svm_model *model, const struct calibration *own)
{
    const struct calibration *wanted = &model->settings.calibration;
    double stretch = own->slope / wanted->slope;
    double *bias = &model->settings.biases[SCOPE_PASSAGE];

    for (size_t j = 0; j < model->nngrams; j++)
        model->ngram_weights[SCOPE_PASSAGE][j] *= (float)stretch;
    *bias = *bias * stretch + (own->intercept - wanted->intercept) / wanted->slope;
}

/* Moves the scores so that those which are flagged are the positive ones. */
static void put_threshold_at_zero(struct svm_settings *settings)
{
    struct calibration *calibration = &settings->calibration;

    if (calibration->threshold <= 0 || calibration->threshold >= 1)
        return;

    double log_odds = log(calibration->threshold / (1 - calibration->threshold));

    for (int scope = 0; scope < NSCOPES; scope++)
        settings->biases[scope] -= (log_odds - calibration->intercept) / calibration->slope;
    calibration->intercept = log_odds;
}

static void remark(const struct fitting *fitting, const struct fit_job *job)
{
    const struct svm_options *options = fitting->design.options;

    if (!fitting->converged[SCOPE_POST])
        notice("the solver stalled short of the optimum; %s",
               options->scaling == SCALING_NONE
                   ? "let it scale the features (leave out --scaling none), or lower --cost"
                   : "lower --cost, or raise --tolerance");
    if (job->count == 1 && fitting->design.regime == REGIME_PATCHING)
        notice("the base gets so many of these rows wrong that they are learnt as "
               "exceptions; add verdicts that it got right, and it will learn more");
    else if (job->count == 1 && options->inner_folds > 0 && fitting->nfolds == 0)
        notice("too few rows of a class to calibrate; the probabilities are rough");
}

struct model *svm_fit(struct trainer *trainer, const struct fit_job *job, struct error *err)
{
    const struct svm_corpus *corpus = (const struct svm_corpus *)trainer;
    const struct svm_options *options = corpus->options;
    struct svm_model *model = svm_model_new(&corpus->examples->task);
    struct subset training = job->rows;
    size_t nthreads = job->nthreads;
    bool same_for_passages = options->no_ngrams || options->no_passages
        || (corpus->examples->feature_names.count == 0 && corpus->base == NULL);
    struct fitting fitting = {.training = training, .nscopes = same_for_passages ? 1 : NSCOPES};

    design_make(&fitting.design, corpus, options, training);
    choose(&fitting, nthreads);
    if (job->count == 1)
        notice_progress("training on %zu rows", training.count);
    parallel_for(fitting.nscopes, nthreads, solve_scope, &fitting);
    if (options->verbose)
        notice("C %g: objective %.10g", fitting.choices[SCOPE_POST].cost,
               svm_solver_objective(fitting.solvers, fitting.choices[SCOPE_POST].cost));
    (void)err;
    remark(&fitting, job);
    record_settings(&model->settings, &fitting);
    take_weights(model, &fitting);
    align_passages(model, &fitting.choices[fitting.nscopes - 1].calibration);
    put_threshold_at_zero(&model->settings);
    for (int scope = 0; scope < NSCOPES; scope++)
        svm_solver_free(&fitting.solvers[scope]);
    design_free(&fitting.design);
    svm_model_finish(model);
    return &model->model;
}
