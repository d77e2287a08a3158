/* Judging a post by its worst part, where a sum over the whole would hide an insult. A window is a
 * few terms in a row, starting anywhere, since people do not always punctuate. A model uses
 * windows in one of two ways:
 *
 * If long: a long post's highest window may overrule the whole. Training turns this on where the
 * inner folds bear it out.
 *
 * Always: a post scores between its whole and its highest window, and never far below the window,
 * so that no words around an insult can hide it. That is what --worst-part asks for. */
#ifndef COMMON_LEARNING_LINEAR_PASSAGES_H
#define COMMON_LEARNING_LINEAR_PASSAGES_H

#include "common/learning/core/calibration.h"

enum passage_use { PASSAGES_NEVER, PASSAGES_IF_LONG, PASSAGES_ALWAYS, NPASSAGE_USES };

/* How one output's score is put together. Models store this as it is. */
struct score_rule {
    double bias;
    double length_penalty; /* taken off a window's score each time the post's length doubles */
    double window_bias, window_scale;
    double window_floor;    /* a window overrules the whole only from this score up */
    uint32_t passages;      /* enum passage_use */
    uint32_t windows_above; /* a post of more terms is long */
    uint32_t longest_whole; /* and one of more than this is judged by windows alone */
    uint32_t window_column; /* of the weights that windows use */
};

bool score_rule_is_sound(const struct score_rule *rule, size_t ncolumns);

/* Adds to every score. */
void score_rule_shift(struct score_rule *rule, double amount);

/* For an output of a model that is trained with --worst-part. */
struct score_rule worst_part_rule(uint32_t output);

static inline bool rule_uses_windows(const struct score_rule *rule, size_t nterms)
{
    return rule->passages != PASSAGES_NEVER && nterms > rule->windows_above;
}

/* Weights are added up this many columns at a time. */
enum { WEIGHT_LANES = 8 };

/* sums[i] holds the weights of the terms before i, for i from 0 to count. */
struct term_sums {
    double (*sums)[WEIGHT_LANES];
    size_t count;
};

/* Sets each lane's highest score of a window, without bias or scale. */
void find_peaks(struct term_sums terms, enum passage_use use, double peaks[WEIGHT_LANES]);

struct passage {
    size_t first, end;
    double factor; /* by which its terms' weights are multiplied */
    double peak;
};

/* Where that window is, among the terms from `from` up to `to`. */
struct passage locate_peak(struct term_sums terms, size_t lane, enum passage_use use, size_t from,
                           size_t to);

/* A score is its bias, and so many parts of each of three sums. */
struct judgement {
    double score, bias;
    double of_features, of_terms, of_peak;
};

/* `total` is the sum of all the terms' weights. `peak` matters only if the rule uses windows. */
struct judgement judge_sums(const struct score_rule *rule, double features, double total,
                            double peak, size_t nterms);

/* How much a rule that always uses windows adds to the score of the whole. */
double window_lift(const struct score_rule *rule, double total, double peak, size_t nterms);

enum { WINDOWS_ABOVE = 32 };

/* What the inner folds say of one long post. */
struct long_post {
    double whole, peak; /* its held-out score, and its highest window */
    size_t nterms;
    double target;
};

/* Uses windows on long posts only if they make those posts' labels clearly more likely. */
void windows_choose(struct score_rule *rule, const struct long_post *posts, size_t count,
                    const struct calibration *calibration);

#endif
