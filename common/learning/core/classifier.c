#include "common/learning/core/classifier.h"

#include "common/base/memory.h"

struct needs classifier_needs(const struct model *model, const struct classifier_options *options)
{
    struct needs needs = model->needs;

    needs_add_for(&needs, options);
    return needs;
}

void needs_add_for(struct needs *needs, const struct classifier_options *options)
{
    needs->typed |= options->explain || options->marks;
    needs->grammar |= options->explain || options->marks;
}

void classifier_open(struct classifier *classifier, const struct model *model,
                     const struct classifier_options *options)
{
    const struct task *task = &model->task;

    *classifier = (struct classifier){
        .model = model,
        .options = *options,
        .calibrations = allocate(task->noutputs, sizeof *classifier->calibrations),
        .context = model->learner->open_context(model),
        .scores = allocate(model->batch_size * task->noutputs, sizeof *classifier->scores),
        .probabilities = allocate(task->noutputs, sizeof *classifier->probabilities),
        .moderates = task_is_moderation(task),
        .lifts = allocate(task->noutputs, sizeof *classifier->lifts),
        .choices = allocate(task->nheads, sizeof *classifier->choices),
        .explanations = allocate(task->nheads, sizeof *classifier->explanations),
    };
    memcpy(classifier->calibrations, model->calibrations,
           task->noutputs * sizeof *model->calibrations);
    for (size_t h = 0; options->threshold >= 0 && h < task->nheads; h++)
        if (head_is_binary(&task->heads[h]))
            classifier->calibrations[task->heads[h].first].threshold = options->threshold;
}

bool classifier_add(struct classifier *classifier, const struct post *post)
{
    if (classifier->scored) {
        posts_clear(&classifier->copies);
        classifier->scored = false;
        classifier->count = 0;
    }
    classifier->posts = post;
    if (classifier->model->batch_size > 1) {
        posts_add(&classifier->copies, post);
        classifier->posts = classifier->copies.items;
    }
    return ++classifier->count == classifier->model->batch_size;
}

static void force(struct classifier *classifier, const struct head *head, double *scores)
{
    const double certainty = 16; /* in log odds: the probability rounds to 1 */

    if (head == NULL || !head_is_binary(head) || classifier->lifts[head->first] != 0)
        return;

    const struct calibration *own = &classifier->calibrations[head->first];

    classifier->lifts[head->first] =
        fmax((certainty - own->intercept) / own->slope - scores[head->first], 1e-3);
    scores[head->first] += classifier->lifts[head->first];
}

/* A phrase that is always flagged decides its category's head, if the model has one, and the head
 * without a name too, unless it is mere profanity. */
static void obey_rules(struct classifier *classifier, const struct post *post, double *scores)
{
    const struct task *task = &classifier->model->task;

    memset(classifier->lifts, 0, task->noutputs * sizeof *classifier->lifts);
    for (size_t r = 0; r < post->nrulings; r++) {
        force(classifier, task_find(task, span_of(post->rulings[r].category)), scores);
        if (category_named(post->rulings[r].category) != CATEGORY_PROFANITY)
            force(classifier, task_find(task, SPAN("")), scores);
    }
}

static void decide(struct classifier *classifier, const double *scores)
{
    _Static_assert(SCORE_DECIMALS == 6, "the rounding below matches what is written");
    const struct task *task = &classifier->model->task;
    double *probabilities = classifier->probabilities;

    for (size_t h = 0; h < task->nheads; h++) {
        const struct head *head = &task->heads[h];

        calibration_apply(classifier->calibrations, head, scores, probabilities);
        /* Rounded first, so that the verdict agrees with the probability that the reader sees. */
        for (size_t k = head->first; k < head->first + head->width; k++)
            probabilities[k] = rint(probabilities[k] * 1e6) / 1e6;
        classifier->choices[h] = calibration_choose(classifier->calibrations, head, probabilities);
    }
    if (classifier->moderates)
        moderation_agree(classifier->choices, probabilities, classifier->calibrations);
}

static void explain(struct classifier *classifier, size_t i, size_t h, const double *scores)
{
    const struct model *model = classifier->model;
    struct explanation *explanation = &classifier->explanations[h];
    size_t output = head_output(&model->task.heads[h], classifier->choices[h]);
    const struct calibration *own = &classifier->calibrations[output];
    double lift = classifier->lifts[output];

    explanation_start(explanation, classifier->posts[i].ntokens);
    if (model->learner->explain != NULL)
        model->learner->explain(classifier->context, classifier->posts, i, output, explanation);
    explanation_add(explanation, (struct reason){.name = SPAN("(rule)"), .weight = lift});
    explanation->only_by_rule =
        lift > 0 && sigmoid(own->slope * (scores[output] - lift) + own->intercept) < own->threshold;
    explanation_finish(explanation, &classifier->posts[i], classifier->options.top);
}

struct result classifier_result(struct classifier *classifier, size_t i)
{
    const struct model *model = classifier->model;
    const struct classifier_options *options = &classifier->options;
    const struct post *post = &classifier->posts[i];
    const bool marks = classifier->moderates && (options->marks || options->explain);
    double *scores = classifier->scores + i * model->task.noutputs;
    struct result result = {scores, classifier->probabilities, classifier->choices, post->note,
                            .explanations = options->explain ? classifier->explanations : NULL};

    if (!classifier->scored)
        model->learner->score(classifier->context, classifier->posts, classifier->count,
                              classifier->scores);
    classifier->scored = true;
    obey_rules(classifier, post, scores);
    decide(classifier, scores);
    for (size_t h = 0; h < model->task.nheads; h++)
        if (options->explain || (marks && h > 0 && classifier->choices[h] != 0))
            explain(classifier, i, h, scores);
    if (classifier->moderates)
        result.severity = moderation_severity(&result, classifier->calibrations);
    if (marks) {
        marks_find(&classifier->marks, post, classifier->choices, classifier->explanations);
        result.marks = classifier->marks.items;
        result.nmarks = classifier->marks.count;
    }
    return result;
}

void classifier_close(struct classifier *classifier)
{
    if (classifier->model == NULL)
        return;
    classifier->model->learner->close_context(classifier->context);
    for (size_t h = 0; h < classifier->model->task.nheads; h++)
        explanation_free(&classifier->explanations[h]);
    posts_free(&classifier->copies);
    free(classifier->calibrations);
    free(classifier->scores);
    free(classifier->probabilities);
    free(classifier->lifts);
    marks_free(&classifier->marks);
    free(classifier->choices);
    free(classifier->explanations);
    *classifier = (struct classifier){0};
}
