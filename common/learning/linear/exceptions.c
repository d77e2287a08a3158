/* Makes each correction hold on its own post, by weights that only that post has. */
#include "common/base/memory.h"
#include "common/learning/core/moderation.h"
#include "common/learning/linear/base.h"
#include "common/learning/linear/scorer.h"

/* All that the rows say of one post. */
struct correction {
    uint64_t key;
    double *scores;
    float *targets;
};

/* Of two verdicts on one label, the later holds. Abuse of any kind makes a post aggressive. */
static void merge_targets(float *merged, const float *targets, const struct task *task)
{
    for (size_t k = 0; k < task->noutputs; k++)
        merged[k] = isnan(targets[k]) ? merged[k] : targets[k];
    for (size_t k = 1; task_is_moderation(task) && k <= CATEGORY_PROFANITY; k++) {
        if (targets[0] == 0)
            merged[k] = NAN;
        else if (targets[k] == 1)
            merged[0] = 1;
    }
}

/* Sets the way in which each score must move for the verdict that a user sees to be right, and
 * returns whether any must. A fraction is a doubt, and no correction. */
static bool find_mistakes(int *ways, const struct correction *correction, const struct model *model)
{
    const struct task *task = &model->task;
    double probabilities[MAX_OUTPUTS];
    uint32_t choices[MAX_OUTPUTS];
    bool wrong = false;

    for (size_t h = 0; h < task->nheads; h++) {
        calibration_apply(model->calibrations, &task->heads[h], correction->scores, probabilities);
        choices[h] = calibration_choose(model->calibrations, &task->heads[h], probabilities);
    }
    if (task_is_moderation(task))
        moderation_agree(choices, probabilities, model->calibrations);
    memset(ways, 0, task->noutputs * sizeof *ways);
    for (size_t h = 0; h < task->nheads; h++) {
        const struct head *head = &task->heads[h];
        uint32_t answer = answer_of(head, correction->targets);
        size_t output = head_output(head, answer);
        float target = correction->targets[output];

        if ((target == 0 || target == 1) && choices[h] != answer) {
            ways[output] = target == 1 ? 1 : -1;
            wrong = true;
        }
    }
    return wrong;
}

/* Moves the scores in small steps until the verdicts are right, and then a little further. Returns
 * false if they cannot all be right. */
static bool correct(float *offsets, struct correction *correction, const struct model *model)
{
    enum { MOST_STEPS = 2000 };
    const double step = 0.25, beyond = 1; /* in log odds */
    int ways[MAX_OUTPUTS], nsteps = 0;

    for (; nsteps < MOST_STEPS && find_mistakes(ways, correction, model); nsteps++)
        for (size_t k = 0; k < model->task.noutputs; k++) {
            double move =
                ways[k] * (step + (offsets[k] == 0 ? beyond : 0)) / model->calibrations[k].slope;

            offsets[k] += (float)move;
            correction->scores[k] += move;
        }
    return nsteps < MOST_STEPS;
}

/* Fills in one correction for each different post, and returns their number. Posts without a word
 * cannot be told apart, and are left out. */
static size_t gather(struct correction *corrections, const struct svm_corpus *corpus,
                     const struct svm_model *model, struct subset rows)
{
    const struct task *task = &model->model.task;
    struct scorer *scorer = scorer_open(&model->model);
    struct names keys = {0};

    for (const uint32_t *row = rows.rows; row < rows.rows + rows.count; row++) {
        const struct post *post = &corpus->base->posts.items[*row];

        gram_terms_read(&scorer->terms, post);
        if (scorer->terms.count == 0)
            continue;

        uint64_t key = whole_post_key(&scorer->terms, post);
        struct correction *own =
            &corrections[names_add(&keys, (struct span){(const char *)&key, sizeof key})];

        if (own->scores == NULL) {
            *own = (struct correction){key, allocate(task->noutputs, sizeof *own->scores),
                                       allocate(task->noutputs, sizeof *own->targets)};
            for (size_t k = 0; k < task->noutputs; k++)
                own->targets[k] = NAN;
        }
        scorer_score(scorer, post, 1, own->scores);
        merge_targets(own->targets, examples_targets(corpus->examples, *row), task);
    }
    size_t count = keys.count;

    names_free(&keys);
    scorer_close(scorer);
    return count;
}

size_t base_add_exceptions(const struct svm_corpus *corpus, struct svm_model *model,
                           struct subset rows)
{
    const size_t width = model->ngrams.width;
    struct correction *corrections = allocate(rows.count, sizeof *corrections);
    size_t nposts =
        corpus->trainer.needs.tokens != TOKENS_NONE ? gather(corrections, corpus, model, rows) : 0;
    float *offsets = allocate(nposts * width, sizeof *offsets);
    struct ngram_draft draft = {0};
    int ways[MAX_OUTPUTS];

    for (size_t i = 0; i < nposts; i++) {
        struct correction *own = &corrections[i];

        if (find_mistakes(ways, own, &model->model)
            && correct(offsets + i * width, own, &model->model)) {
            model->nexceptions += ngram_table_find(&model->ngrams, own->key) == 0;
            ngram_draft_add(
                &draft, (struct ngram_entry){own->key, SPAN("post"), offsets + i * width, width});
        }
        free(own->scores);
        free(own->targets);
    }
    size_t count = draft.count;

    ngram_draft_add_table(&draft, &model->ngrams, false);
    svm_model_set_ngrams(model, ngram_draft_finish(&draft, width));
    free(corrections);
    free(offsets);
    return count;
}
