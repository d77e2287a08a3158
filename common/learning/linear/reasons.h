/* Takes a score apart into what each word and each feature added to the bias. */
#ifndef COMMON_LEARNING_LINEAR_REASONS_H
#define COMMON_LEARNING_LINEAR_REASONS_H

#include "common/learning/linear/scorer.h"

#define REASON_COLUMNS "bias", "reasons"
enum { USUAL_REASONS = 8 };

struct reason {
    struct span name; /* a word as it was typed, or a feature's name */
    double weight;
    bool is_word;
};

/* Meant to be reused from post to post. A zeroed struct is empty and ready. */
struct reasons {
    struct reason *items; /* strongest first */
    size_t count;
    double bias;
    double rest;    /* the sum of those left out */
    double *shares; /* by token */

    size_t capacity, shares_capacity;
};

/* For the post that the scorer judged last, whose words must include the raw layer. Keeps the
 * `limit` strongest reasons, or all if that is 0. */
void reasons_find(struct reasons *reasons, struct scorer *scorer, const struct judgement *judgement,
                  struct feature_row features, const struct words *words, size_t limit);

/* Appends, each after a tab, the cells of REASON_COLUMNS: "-0.8" and
 * "idiota=+1.25 lf.feelings.insult=+0.4 (rest)=-0.03". */
void reasons_put_cells(const struct reasons *reasons, struct buffer *out);

void reasons_free(struct reasons *reasons);

#endif
