/* A linear support vector machine with the squared hinge loss. */
#ifndef COMMON_LEARNING_LINEAR_SOLVER_H
#define COMMON_LEARNING_LINEAR_SOLVER_H

#include "common/learning/core/examples.h"

/* Dense rows are padded with zeros to a multiple of this, and aligned to as many floats. */
enum { SVM_LANES = 16 };

/* A row has three blocks. N-grams are only listed, once for each time they occur: n-gram j has
 * the value ngram_factor * sqrt(emphasis[j]), so folds that weigh them differently share rows. */
struct svm_row {
    const float *dense;
    struct feature_row sparse;
    const uint32_t *ngrams;
    size_t nngrams;
    float ngram_factor;
};

/* A row and a side that it should be on. A soft target makes two cases, of opposite sides. */
struct svm_case {
    uint32_t row;
    float prior;  /* a score that the row starts from */
    float weight; /* times the cost */
    float side;   /* 1 or -1 */
};

struct svm_problem {
    const struct svm_row *rows;
    struct svm_case *cases; /* the solver frees them */
    size_t ncases;
    size_t ndense, nsparse, nngrams; /* a block of width 0 is ignored */
    float constant;                  /* the value of the column behind the bias: 1, or 0 for none */
    double margin;                   /* the score that a row should reach; 1 in the textbook */
};

struct ngram_weight {
    float weight; /* times the square root of the emphasis, as scoring wants it */
    float emphasis;
};

struct svm_solver {
    struct svm_problem problem;
    double bias;
    float *dense, *sparse;
    struct ngram_weight *ngrams;

    double *alphas, *squared_norms; /* by case */
    uint32_t *order;
    uint64_t seed;
};

/* Starts from zero weights. The problem's rows are borrowed; emphases, one an n-gram, copied. */
void svm_solver_start(struct svm_solver *solver, const struct svm_problem *problem,
                      const float *emphases, uint64_t seed);

/* Moves to the optimum for this cost from wherever the solver stands, so rising costs are cheap.
 * Returns false if it stalls short of the tolerance. */
bool svm_solve(struct svm_solver *solver, double cost, double tolerance);

/* Without the row's prior. */
double svm_solver_score(const struct svm_solver *solver, const struct svm_row *row);

/* The primal objective of the present weights. */
double svm_solver_objective(const struct svm_solver *solver, double cost);

/* Accepts a zeroed struct. */
void svm_solver_free(struct svm_solver *solver);

#endif
