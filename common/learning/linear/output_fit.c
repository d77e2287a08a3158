#include "common/learning/linear/output_fit.h"

#include "common/base/memory.h"
#include "common/learning/linear/base.h"
#include "common/learning/linear/emphasis.h"

static double prior_of(const struct output_fit *fit, uint32_t row)
{
    const struct base *base = fit->design->corpus->base;

    return base != NULL ? base_score(base, row, fit->output) : 0;
}

static void make_cases(struct svm_problem *problem, const struct output_fit *fit,
                       struct subset rows, const double sizes[2])
{
    const struct examples *examples = fit->design->corpus->examples;
    bool balanced = fit->design->options->class_weight == CLASS_WEIGHT_BALANCED
        && fit->regime != REGIME_PATCHING;

    problem->cases = allocate(2 * rows.count, sizeof *problem->cases);
    for (const uint32_t *row = rows.rows; row < rows.rows + rows.count; row++) {
        double target = examples_targets(examples, *row)[fit->output];

        for (int positive = 0; positive < 2; positive++) {
            double share = positive ? target : 1 - target;
            double weight = balanced ? (double)rows.count / (2 * fmax(sizes[positive], 1)) : 1;

            if (share > 1e-3)
                problem->cases[problem->ncases++] = (struct svm_case){
                    *row, (float)prior_of(fit, *row), (float)(share * weight), positive ? 1 : -1};
        }
    }
}

void output_fit_start(struct output_fit *fit, struct subset rows, const struct ngram_tally *tallies)
{
    const struct design *design = fit->design;
    const struct svm_corpus *corpus = design->corpus;
    bool general = fit->regime != REGIME_PATCHING;
    struct svm_problem problem = {
        .rows = design->rows,
        .ndense = general ? design->ndense : 0,
        .nsparse = general ? corpus->examples->feature_names.count : 0,
        .nngrams = corpus->inventory.names.count,
        .constant = general,
        .margin = BALANCES[fit->regime].margin,
    };
    double sizes[2] = {(double)rows.count, 0};

    for (size_t i = 0; i < rows.count; i++)
        sizes[1] += examples_targets(corpus->examples, rows.rows[i])[fit->output];
    sizes[0] -= sizes[1];
    make_cases(&problem, fit, rows, sizes);

    float *emphases = ngram_emphases(fit, rows, tallies, sizes);

    svm_solver_start(&fit->solver, &problem, emphases, design->options->seed);
    free(emphases);
}

/* The running sums of a row's terms, in the first lane. The caller frees them. */
static struct term_sums sums_of(const struct output_fit *fit, uint32_t row)
{
    const struct inventory *inventory = &fit->design->corpus->inventory;
    const struct base *base = fit->design->corpus->base;
    struct inventory_row own = inventory_row(inventory, row);
    struct term_sums terms = {allocate(own.nterms + 1, sizeof *terms.sums), own.nterms};

    for (size_t t = 0; t < own.nterms; t++) {
        struct ngram_list list = ngram_lists_get(&inventory->terms, own.first + t);
        float sum = 0;

        for (size_t k = 0; k < list.count; k++)
            sum += fit->solver.ngrams[list.items[k]].weight;
        for (size_t k = 0; base != NULL && k < list.count; k++)
            sum += base_weight(base, list.items[k], fit->output);
        terms.sums[t + 1][0] = terms.sums[t][0] + sum;
    }
    return terms;
}

double output_fit_score(const struct output_fit *fit, uint32_t row)
{
    const struct base *base = fit->design->corpus->base;
    const struct score_rule rule =
        base != NULL ? base->model->rules[fit->output] : worst_part_rule(0);
    double score = prior_of(fit, row) + svm_solver_score(&fit->solver, &fit->design->rows[row]);
    double peaks[WEIGHT_LANES];

    if (!fit->design->worst_part)
        return score;

    /* The window's lift over the whole is worked out anew, from the weights as they now stand. */
    struct term_sums terms = sums_of(fit, row);
    double total = terms.sums[terms.count][0];

    find_peaks(terms, PASSAGES_ALWAYS, peaks);
    free(terms.sums);
    return score + window_lift(&rule, total, peaks[0], terms.count)
        - (base != NULL ? base_lift(base, row, fit->output) : 0);
}

double output_fit_peak(const struct output_fit *fit, uint32_t row)
{
    struct term_sums terms = sums_of(fit, row);
    double peaks[WEIGHT_LANES];

    find_peaks(terms, PASSAGES_IF_LONG, peaks);
    free(terms.sums);
    return peaks[0];
}

double output_fit_feature(const struct output_fit *fit, size_t feature)
{
    uint32_t place = fit->design->dense_places[feature];

    if (fit->solver.problem.nsparse == 0)
        return 0;
    return (place != NAME_MISSING ? fit->solver.dense[place] : fit->solver.sparse[feature])
        * fit->design->stretches[feature];
}
