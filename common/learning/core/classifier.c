#include "common/learning/core/classifier.h"

#include "common/base/memory.h"

struct needs classifier_needs(const struct model *model, const struct classifier_options *options)
{
    struct needs needs = model->needs;

    needs.typed |= options->explain;
    return needs;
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

static void explain(struct classifier *classifier, size_t i, size_t h)
{
    const struct model *model = classifier->model;
    const struct head *head = &model->task.heads[h];
    struct explanation *explanation = &classifier->explanations[h];
    size_t output = head_output(head, classifier->choices[h]);

    explanation_start(explanation, classifier->posts[i].ntokens);
    if (model->learner->explain != NULL)
        model->learner->explain(classifier->context, classifier->posts, i, output, explanation);
    explanation_finish(explanation, &classifier->posts[i], classifier->options.top);
}

struct result classifier_result(struct classifier *classifier, size_t i)
{
    _Static_assert(SCORE_DECIMALS == 6, "the rounding below matches what is written");
    const struct model *model = classifier->model;
    const struct task *task = &model->task;
    const double *scores = classifier->scores + i * task->noutputs;
    double *probabilities = classifier->probabilities;

    if (!classifier->scored)
        model->learner->score(classifier->context, classifier->posts, classifier->count,
                              classifier->scores);
    classifier->scored = true;
    for (size_t h = 0; h < task->nheads; h++) {
        const struct head *head = &task->heads[h];

        calibration_apply(classifier->calibrations, head, scores, probabilities);
        /* Rounded first, so that the verdict agrees with the probability that the reader sees. */
        for (size_t k = head->first; k < head->first + head->width; k++)
            probabilities[k] = rint(probabilities[k] * 1e6) / 1e6;
        classifier->choices[h] = calibration_choose(classifier->calibrations, head, probabilities);
        if (classifier->options.explain)
            explain(classifier, i, h);
    }
    return (struct result){
        .scores = scores,
        .probabilities = probabilities,
        .choices = classifier->choices,
        .note = classifier->posts[i].note,
        .explanations = classifier->options.explain ? classifier->explanations : NULL,
    };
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
    free(classifier->choices);
    free(classifier->explanations);
    *classifier = (struct classifier){0};
}
