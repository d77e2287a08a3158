#include "common/learning/linear/base.h"

#include "common/base/memory.h"
#include "common/learning/linear/scorer.h"

/* With fewer rows of a class, a new calibration would be a guess. */
enum { FEWEST_IN_A_FAIR_SAMPLE = 15 };

struct base *base_open(const char *path, struct error *err)
{
    struct base *base = allocate(1, sizeof *base);

    base->model = svm_model_open(path, err);
    if (base->model != NULL)
        return base;
    free(base);
    return NULL;
}

void base_prepare(struct base *base, const struct inventory *inventory)
{
    const size_t noutputs = base->model->model.task.noutputs;
    struct scorer *scorer = scorer_open(&base->model->model);

    base->scores = allocate(base->posts.count * noutputs, sizeof *base->scores);
    base->lifts = allocate(base->posts.count * noutputs, sizeof *base->lifts);
    for (size_t row = 0; row < base->posts.count; row++) {
        scorer_score(scorer, &base->posts.items[row], 1, base->scores + row * noutputs);
        for (size_t k = 0; inventory->nrows > 0 && k < noutputs; k++) {
            size_t nterms = scorer->terms.count;
            double whole = base->model->rules[k].bias + scorer->feature_scores[k]
                + ngram_factor(nterms) * scorer_sums(scorer, k).sums[nterms][k % WEIGHT_LANES];

            base->lifts[row * noutputs + k] = scorer->judgements[k].score - whole;
        }
    }
    scorer_close(scorer);
    base->rows = allocate(inventory->names.count, sizeof *base->rows);
    for (uint32_t j = 0; j < inventory->names.count; j++)
        base->rows[j] = ngram_table_find(&base->model->ngrams, inventory_key(inventory, j));
}

void base_close(struct base *base)
{
    if (base == NULL)
        return;
    model_close(&base->model->model);
    posts_free(&base->posts);
    free(base->scores);
    free(base->lifts);
    free(base->rows);
    free(base);
}

double base_feature_emphasis(const struct base *base, size_t feature)
{
    size_t noutputs = base->model->model.task.noutputs;

    return pow(0.01 + fabsf(base->model->feature_weights[feature * noutputs]), 1.5);
}

float base_ngram_emphasis(enum regime regime, size_t pattern, float known, float fresh, float mild)
{
    if (regime == REGIME_PATCHING)
        return pattern != PATTERN_CHARS && pattern < FIRST_TAGGED && known == 0 ? fresh : 0;
    return 0.015F * fresh + sqrtf(mild) * (known > 0 ? known : -0.3F * known);
}

uint32_t answer_of(const struct head *head, const float *targets)
{
    uint32_t best = 0;

    for (uint32_t k = 1; k < head->width; k++)
        best = targets[head->first + k] > targets[head->first + best] ? k : best;
    return head_is_binary(head) ? targets[head->first] > 0.5F : best;
}

static uint32_t choice_of(const struct calibration *calibrations, const struct head *head,
                          const double *scores)
{
    double probabilities[MAX_OUTPUTS];

    calibration_apply(calibrations, head, scores, probabilities);
    return calibration_choose(calibrations, head, probabilities);
}

enum regime base_regime(const struct svm_corpus *corpus, const struct head *head,
                        struct subset rows)
{
    const double most_mistakes_in_a_fair_sample = 0.4;
    const struct base *base = corpus->base;
    size_t mistakes = 0, rarest = rows.count;

    for (const uint32_t *row = rows.rows; row < rows.rows + rows.count; row++)
        mistakes += answer_of(head, examples_targets(corpus->examples, *row))
            != choice_of(base->model->model.calibrations, head,
                         base->scores + *row * corpus->examples->task.noutputs);
    for (size_t k = head->first; k < head->first + head->width; k++) {
        size_t npositive = examples_count_positive(corpus->examples, rows, k);

        rarest = npositive < rarest ? npositive : rarest;
        rarest = rows.count - npositive < rarest ? rows.count - npositive : rarest;
    }
    return rarest >= FEWEST_IN_A_FAIR_SAMPLE
            && (double)mistakes <= most_mistakes_in_a_fair_sample * (double)rows.count
        ? REGIME_ADAPTING
        : REGIME_PATCHING;
}

struct ranked {
    double score;
    float target;
};

static int lowest_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;

    return (a->score > b->score) - (a->score < b->score);
}

/* The pairs of a positive and a negative row that are in the right order, over the head's outputs:
 * the area under the ROC curve, but for a factor that is the same for any scores. */
static double pairs_in_order(const struct head *head, const struct outcomes *outcomes)
{
    const size_t count = outcomes->rows.count, noutputs = outcomes->examples->task.noutputs;
    struct ranked *ranked = allocate(count, sizeof *ranked);
    double pairs = 0;

    for (size_t k = head->first; k < head->first + head->width; k++) {
        double negatives_below = 0;

        for (size_t i = 0; i < count; i++)
            ranked[i] =
                (struct ranked){outcomes->scores[i * noutputs + k],
                                examples_targets(outcomes->examples, outcomes->rows.rows[i])[k]};
        qsort(ranked, count, sizeof *ranked, lowest_first);
        for (size_t i = 0; i < count; i++) {
            pairs += ranked[i].target * negatives_below;
            negatives_below += 1 - ranked[i].target;
        }
    }
    free(ranked);
    return pairs;
}

static double metric_of(const struct head *head, const struct outcomes *outcomes,
                        const struct calibration *calibrations, const struct metric *metric)
{
    const size_t nclasses = head_is_binary(head) ? 2 : head->width;
    const struct examples *examples = outcomes->examples;
    double *counts = allocate(nclasses * nclasses, sizeof *counts);
    struct metric bound = metric_for_head(metric, head);

    for (size_t i = 0; i < outcomes->rows.count; i++)
        counts[answer_of(head, examples_targets(examples, outcomes->rows.rows[i])) * nclasses
               + choice_of(calibrations, head, outcomes->scores + i * examples->task.noutputs)]++;

    double value = metric_value(&bound, counts, nclasses);

    free(counts);
    return value;
}

bool base_is_matched(const struct svm_corpus *corpus, const struct head *head,
                     const struct outcomes *outcomes, const struct calibration *calibrations)
{
    /* Verdicts on a few hundred rows are noisier than their order, so only a clear fall counts. */
    const double clear_fall = 0.03;
    const size_t noutputs = corpus->examples->task.noutputs;
    const struct metric *metric = &corpus->options->metric;
    double *scores = allocate(outcomes->rows.count * noutputs, sizeof *scores);
    const struct outcomes before = {outcomes->examples, outcomes->rows, scores};

    for (size_t i = 0; i < outcomes->rows.count; i++)
        memcpy(scores + i * noutputs, corpus->base->scores + outcomes->rows.rows[i] * noutputs,
               noutputs * sizeof *scores);

    bool matched = pairs_in_order(head, outcomes) >= pairs_in_order(head, &before)
        && metric_of(head, outcomes, calibrations, metric)
            >= metric_of(head, &before, corpus->base->model->model.calibrations, metric)
                - clear_fall;

    free(scores);
    return matched;
}

void base_copy(const struct base *base, struct svm_model *model)
{
    const struct svm_model *from = base->model;
    const size_t noutputs = from->model.task.noutputs;

    memcpy(model->rules, from->rules, noutputs * sizeof *from->rules);
    memcpy(model->model.calibrations, from->model.calibrations,
           noutputs * sizeof(struct calibration));
    memcpy(model->feature_weights, from->feature_weights,
           from->model.needs.features.count * noutputs * sizeof *from->feature_weights);
    model->nexceptions = from->nexceptions;
    model->record.scaling = from->record.scaling;
}
