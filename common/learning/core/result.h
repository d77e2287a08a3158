/* What a model says of a post: what learners give and writers print. */
#ifndef COMMON_LEARNING_CORE_RESULT_H
#define COMMON_LEARNING_CORE_RESULT_H

#include "common/language/post.h"

enum { SCORE_DECIMALS = 6, USUAL_REASONS = 8 };

struct reason {
    struct span name; /* a word as it was typed, or a feature's name */
    double weight;
    bool is_word;
    uint32_t order; /* left to explanation_finish */
};

/* One output's score, taken apart into a bias and what each token and each feature added. */
struct explanation {
    double bias;
    double *shares; /* by token */
    double *echoes; /* by token: shares in each part that would be flagged alone, if known */
    struct reason *reasons; /* the strongest, strongest first */
    size_t nreasons;
    bool only_by_rule; /* the model alone would have said no */
    double rest;       /* the sum of those left out */

    size_t shares_capacity, reasons_capacity;
};

/* Some words of a post, and the head that they count in. */
struct mark {
    struct span text; /* part of the raw text */
    uint32_t head;
};

struct result {
    const double *scores;        /* by output: margins or logits */
    const double *probabilities; /* by output, rounded to SCORE_DECIMALS */
    const uint32_t *choices;     /* by head: 1 or 0, or a class's number */
    enum note note; /* with NOTE_ERROR there is no verdict, and the rest means nothing */

    const struct explanation *explanations; /* by head, of what it chose; NULL unless asked for */

    /* Only for the task of moderation.h. There are marks only if they or reasons were asked for. */
    double severity;
    const struct mark *marks; /* in reading order; those of different heads may overlap */
    size_t nmarks;
};

/* Empties an explanation, which need only be zeroed, and gives each token a share of 0. */
void explanation_start(struct explanation *explanation, size_t ntokens);

/* Ignores a weight of 0. The name is borrowed. */
void explanation_add(struct explanation *explanation, struct reason reason);

/* Adds the tokens as reasons, and keeps the `limit` strongest, or all if that is 0. */
void explanation_finish(struct explanation *explanation, const struct post *post, size_t limit);

void explanation_free(struct explanation *explanation);

#endif
