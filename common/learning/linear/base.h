/* Training that starts from another model, and learns only the difference. For each head:
 *
 * Adapting. If the rows look like a fair sample, what the base relies on is adjusted to them, and
 * the head is calibrated anew.
 *
 * Patching. Otherwise they are too few, of one class, or picked because the base gets them wrong.
 * Taken for a fair sample, they would teach that insults are harmless; so only their words and
 * pairs of words that the base does not know are learnt.
 *
 * Either is dropped if it does worse than the base on the inner folds. Last, a row that is still
 * wrong becomes an exception: a weight for that post, and no other. */
#ifndef COMMON_LEARNING_LINEAR_BASE_H
#define COMMON_LEARNING_LINEAR_BASE_H

#include "common/language/posts.h"
#include "common/learning/linear/search.h"

struct base {
    struct svm_model *model;
    struct posts posts; /* by example */
    double *scores,
        *lifts;     /* [examples x outputs]: the base's scores, and what windows added to them */
    uint32_t *rows; /* in its table, of each n-gram of the inventory */
};

/* NULL on failure. */
struct base *base_open(const char *path, struct error *err);

/* Call it once every post has been added. */
void base_prepare(struct base *base, const struct inventory *inventory);

/* Accepts NULL. */
void base_close(struct base *base);

static inline double base_score(const struct base *base, size_t row, size_t output)
{
    return base->scores[row * base->model->model.task.noutputs + output];
}

static inline double base_lift(const struct base *base, size_t row, size_t output)
{
    return base->lifts[row * base->model->model.task.noutputs + output];
}

static inline float base_weight(const struct base *base, uint32_t ngram, size_t output)
{
    return ngram_table_row(&base->model->ngrams, base->rows[ngram])[output];
}

/* These two are as in emphasis.h. `fresh` is an n-gram's emphasis without a base, and `mild` the
 * same with less regard to its leaning. */
double base_feature_emphasis(const struct base *base, size_t feature);
float base_ngram_emphasis(enum regime regime, size_t pattern, float known, float fresh, float mild);

/* For the rows where a head is known. */
enum regime base_regime(const struct svm_corpus *corpus, const struct head *head,
                        struct subset rows);

/* Whether held-out scores, so calibrated, rank the rows and decide them no worse than the base. */
bool base_is_matched(const struct svm_corpus *corpus, const struct head *head,
                     const struct outcomes *outcomes, const struct calibration *calibrations);

/* Gives a new model the base's rules, calibrations and features' weights. */
void base_copy(const struct base *base, struct svm_model *model);

/* Makes a finished model give each of these rows its label. Returns how many needed it. */
size_t base_add_exceptions(const struct svm_corpus *corpus, struct svm_model *model,
                           struct subset rows);

/* The class that the targets favour. */
uint32_t answer_of(const struct head *head, const float *targets);

#endif
