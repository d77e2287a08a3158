/* Hsieh, Chang, Lin, Keerthi and Sundararajan (2008), "A dual coordinate descent method for
 * large-scale linear SVM", algorithm 3, which is LIBLINEAR's solver 1. It minimises
 *
 *     |w|^2 / 2  +  sum over rows of  C_i max(0, margin - y_i (prior_i + w.x_i))^2
 *
 * where C_i is the cost times the case's weight, and x_i ends in a constant 1 for the bias.
 * The priors and the margin are ours: they let training start from another model. So is the
 * stopping rule, which bounds the projected gradient's size as well as its range, as warm starts
 * need. */
#include "common/learning/linear/solver.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/base/random.h"

enum { MAX_PASSES = 1000 };

/* Sums run in a fixed number of lanes, so they round alike under every instruction set. */
ALWAYS_INLINE float dense_dot(const float *a, const float *b, size_t count)
{
    float sums[SVM_LANES] = {0};

    for (size_t i = 0; i < count; i += SVM_LANES)
        for (size_t lane = 0; lane < SVM_LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (size_t lane = 0; lane < 4; lane++)
        sums[lane] = (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12]);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

ALWAYS_INLINE float sparse_dot(const float *weights, struct feature_row row)
{
    float even = 0, odd = 0;
    size_t k = 0;

    for (; k + 2 <= row.count; k += 2) {
        even += weights[row.numbers[k]] * row.values[k];
        odd += weights[row.numbers[k + 1]] * row.values[k + 1];
    }
    if (k < row.count)
        even += weights[row.numbers[k]] * row.values[k];
    return even + odd;
}

ALWAYS_INLINE float ngram_sum(const struct ngram_weight *weights, const uint32_t *ngrams,
                              size_t count)
{
    float a = 0, b = 0, c = 0, d = 0;
    size_t k = 0;

    for (; k + 4 <= count; k += 4) {
        a += weights[ngrams[k]].weight;
        b += weights[ngrams[k + 1]].weight;
        c += weights[ngrams[k + 2]].weight;
        d += weights[ngrams[k + 3]].weight;
    }
    for (; k < count; k++)
        a += weights[ngrams[k]].weight;
    return (a + b) + (c + d);
}

ALWAYS_INLINE double score_row(const struct svm_solver *solver, const struct svm_row *row)
{
    const struct svm_problem *problem = &solver->problem;
    double score = solver->bias;

    if (problem->ndense > 0)
        score += dense_dot(solver->dense, row->dense, problem->ndense);
    if (problem->nsparse > 0)
        score += sparse_dot(solver->sparse, row->sparse);
    return score + row->ngram_factor * ngram_sum(solver->ngrams, row->ngrams, row->nngrams);
}

ALWAYS_INLINE void add_row(struct svm_solver *solver, const struct svm_row *row, float step)
{
    float *restrict dense = solver->dense, *restrict sparse = solver->sparse;
    struct ngram_weight *restrict ngrams = solver->ngrams;
    const float *values = row->dense;
    const float ngram_step = step * row->ngram_factor;

    solver->bias += step * solver->problem.constant;
    for (size_t i = 0; i < solver->problem.ndense; i += SVM_LANES)
        for (size_t lane = 0; lane < SVM_LANES; lane++)
            dense[i + lane] += step * values[i + lane];
    if (solver->problem.nsparse > 0)
        for (size_t k = 0; k < row->sparse.count; k++)
            sparse[row->sparse.numbers[k]] += step * row->sparse.values[k];
    for (size_t k = 0; k < row->nngrams; k++)
        ngrams[row->ngrams[k]].weight += ngram_step * ngrams[row->ngrams[k]].emphasis;
}

static const struct svm_row *training_row(const struct svm_solver *solver, size_t position)
{
    return &solver->problem.rows[solver->problem.cases[position].row];
}

/* Needs the n-grams' weights to be zero, borrows them to count repeats, and leaves them zero. */
static double squared_norm(struct svm_solver *solver, const struct svm_row *row)
{
    double features = dense_dot(row->dense, row->dense, solver->problem.ndense), ngrams = 0;

    for (size_t k = 0; solver->problem.nsparse > 0 && k < row->sparse.count; k++)
        features += (double)row->sparse.values[k] * row->sparse.values[k];
    for (size_t k = 0; k < row->nngrams; k++) {
        struct ngram_weight *ngram = &solver->ngrams[row->ngrams[k]];

        ngrams += ngram->emphasis * (2 * ngram->weight++ + 1); /* (n + 1)^2 - n^2 */
    }
    for (size_t k = 0; k < row->nngrams; k++)
        solver->ngrams[row->ngrams[k]].weight = 0;
    return solver->problem.constant + features + ngrams * row->ngram_factor * row->ngram_factor;
}

void svm_solver_start(struct svm_solver *solver, const struct svm_problem *problem,
                      const float *emphases, uint64_t seed)
{
    size_t nrows = problem->ncases;

    *solver = (struct svm_solver){
        .problem = *problem,
        .dense = allocate_aligned(problem->ndense, sizeof *solver->dense),
        .sparse = allocate(problem->nsparse, sizeof *solver->sparse),
        .ngrams = allocate(problem->nngrams, sizeof *solver->ngrams),
        .alphas = allocate(nrows, sizeof *solver->alphas),
        .squared_norms = allocate(nrows, sizeof *solver->squared_norms),
        .order = allocate(nrows, sizeof *solver->order),
        .seed = seed,
    };
    for (size_t j = 0; j < problem->nngrams; j++)
        solver->ngrams[j].emphasis = emphases[j];
    for (uint32_t i = 0; i < nrows; i++) {
        solver->squared_norms[i] = squared_norm(solver, training_row(solver, i));
        solver->order[i] = i;
    }
}

/* Rows come in random order, so each would otherwise begin with a wait for memory. */
ALWAYS_INLINE void prefetch_row(const struct svm_solver *solver, const struct svm_row *row)
{
    for (size_t i = 0; i < solver->problem.ndense; i += SVM_LANES)
        __builtin_prefetch(row->dense + i);
    for (size_t k = 0; k < row->nngrams; k += SVM_LANES)
        __builtin_prefetch(row->ngrams + k);
    for (size_t k = 0; solver->problem.nsparse > 0 && k < row->sparse.count; k += SVM_LANES) {
        __builtin_prefetch(row->sparse.numbers + k);
        __builtin_prefetch(row->sparse.values + k);
    }
}

struct descent {
    double diagonal; /* 1 / (2 C), for a case of weight 1 */
    size_t nactive;
    double shrink_above; /* a row at zero with a steeper gradient than this is set aside */
    double highest, lowest;
};

VECTORISED static void descend_once(struct svm_solver *solver, struct descent *descent)
{
    double highest = 0, lowest = 0;
    size_t nkept = 0;

    for (size_t turn = 0; turn < descent->nactive; turn++) {
        uint32_t i = solver->order[turn];
        const struct svm_row *row = training_row(solver, i);

        if (turn + 4 < descent->nactive) {
            __builtin_prefetch(training_row(solver, solver->order[turn + 4]));
            prefetch_row(solver, training_row(solver, solver->order[turn + 2]));
        }
        const struct svm_case *own = &solver->problem.cases[i];
        double y = own->side, alpha = solver->alphas[i], diagonal = descent->diagonal / own->weight;
        double gradient =
            y * (own->prior + score_row(solver, row)) - solver->problem.margin + diagonal * alpha;

        if (alpha == 0 && gradient > descent->shrink_above)
            continue;
        solver->order[turn] = solver->order[nkept];
        solver->order[nkept++] = i;
        if (alpha == 0 && gradient >= 0)
            continue;
        highest = gradient > highest ? gradient : highest;
        lowest = gradient < lowest ? gradient : lowest;

        double moved = alpha - gradient / (solver->squared_norms[i] + diagonal);

        solver->alphas[i] = moved > 0 ? moved : 0;
        add_row(solver, row, (float)(y * (solver->alphas[i] - alpha)));
    }
    descent->nactive = nkept;
    descent->highest = highest;
    descent->lowest = lowest;
}

bool svm_solve(struct svm_solver *solver, double cost, double tolerance)
{
    const size_t nrows = solver->problem.ncases;
    struct random random = {solver->seed++};
    struct descent descent = {
        .diagonal = 0.5 / cost,
        .nactive = nrows,
        .shrink_above = INFINITY,
    };

    for (int pass = 0; pass < MAX_PASSES; pass++) {
        bool saw_all = descent.nactive == nrows;

        random_shuffle(&random, solver->order, descent.nactive);
        descend_once(solver, &descent);
        descent.shrink_above = descent.highest > 0 ? descent.highest : INFINITY;
        if (descent.highest - descent.lowest > tolerance)
            continue;
        if (saw_all)
            return true;
        descent.nactive = nrows;
        descent.shrink_above = INFINITY;
    }
    return false;
}

double svm_solver_score(const struct svm_solver *solver, const struct svm_row *row)
{
    return score_row(solver, row);
}

double svm_solver_objective(const struct svm_solver *solver, double cost)
{
    const struct svm_problem *problem = &solver->problem;
    double squares = solver->bias * solver->bias, loss = 0;

    for (size_t j = 0; j < problem->ndense; j++)
        squares += (double)solver->dense[j] * solver->dense[j];
    for (size_t j = 0; j < problem->nsparse; j++)
        squares += (double)solver->sparse[j] * solver->sparse[j];
    for (size_t j = 0; j < problem->nngrams; j++)
        if (solver->ngrams[j].emphasis > 0)
            squares += pow(solver->ngrams[j].weight, 2) / solver->ngrams[j].emphasis;
    for (size_t i = 0; i < problem->ncases; i++) {
        const struct svm_case *own = &problem->cases[i];
        double score = own->prior + score_row(solver, training_row(solver, i));

        loss += own->weight * pow(fmax(0, problem->margin - own->side * score), 2);
    }
    return squares / 2 + cost * loss;
}

void svm_solver_free(struct svm_solver *solver)
{
    free(solver->problem.cases);
    free(solver->dense);
    free(solver->sparse);
    free(solver->ngrams);
    free(solver->alphas);
    free(solver->squared_norms);
    free(solver->order);
    *solver = (struct svm_solver){0};
}
