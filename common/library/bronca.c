#include "include/bronca.h"

#include <stdio.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/formats/stream/escape.h"
#include "common/language/maker.h"
#include "common/learning/core/classifier.h"
#include "common/library/engine.h"

struct bronca_model {
    struct engine engine;
    const char **class_names; /* by output, as the user wrote them */
    struct arena names;
};

struct bronca_context {
    const struct task *task;
    struct needs needs;
    struct post_maker maker;
    struct classifier classifier;
    struct buffer text;
    struct bronca_result *results;
    size_t count, capacity;
    struct arena contents; /* of the results */
};

static void hand_over(struct bronca_error *error, const struct error *err)
{
    if (error != NULL)
        snprintf(error->message, sizeof error->message, "%s", err->message);
}

const char *bronca_version(void)
{
    return VERSION;
}

static void unescape_classes(struct bronca_model *model)
{
    const struct task *task = &model->engine.model->task;
    struct buffer scratch = {0};

    model->class_names = arena_take(&model->names, task->noutputs * sizeof *model->class_names);
    for (const struct head *head = task->heads; head < task->heads + task->nheads; head++)
        for (uint32_t k = 0; k < head->classes.count; k++)
            model->class_names[head->first + k] =
                arena_text(&model->names, cell_text(names_get(&head->classes, k), &scratch)).data;
    buffer_free(&scratch);
}

struct bronca_model *bronca_open(const struct bronca_options *options, struct bronca_error *error)
{
    struct bronca_options given = options != NULL ? *options : (struct bronca_options){0};
    const struct engine_options wanted = {
        .model = given.model,
        .fast = given.fast,
        .extractor.rules = given.rules,
        .extractor.directories = {(char **)&given.lexicons, given.lexicons != NULL},
    };
    struct bronca_model *model = allocate(1, sizeof *model);
    struct error err = {0};

    if (engine_open(&model->engine, &wanted, &err)) {
        unescape_classes(model);
        return model;
    }
    hand_over(error, &err);
    bronca_close(model);
    return NULL;
}

void bronca_close(struct bronca_model *model)
{
    if (model == NULL)
        return;
    engine_close(&model->engine);
    arena_free(&model->names);
    free(model);
}

size_t bronca_head_count(const struct bronca_model *model)
{
    return model->engine.model->task.nheads;
}

const char *bronca_head_name(const struct bronca_model *model, size_t head)
{
    return head < bronca_head_count(model) ? model->engine.model->task.heads[head].name : NULL;
}

size_t bronca_class_count(const struct bronca_model *model, size_t head)
{
    return head < bronca_head_count(model) ? model->engine.model->task.heads[head].classes.count
                                           : 0;
}

const char *bronca_class_name(const struct bronca_model *model, size_t head, size_t number)
{
    if (number >= bronca_class_count(model, head))
        return NULL;
    return model->class_names[model->engine.model->task.heads[head].first + number];
}

struct bronca_context *bronca_context_open(const struct bronca_model *model, unsigned flags)
{
    struct bronca_context *context = allocate(1, sizeof *context);
    struct classifier_options options = CLASSIFIER_DEFAULTS;

    options.explain = (flags & BRONCA_EXPLAIN) != 0;
    options.marks = (flags & BRONCA_SPANS) != 0;
    context->task = &model->engine.model->task;
    context->needs = classifier_needs(model->engine.model, &options);
    post_maker_open(&context->maker, model->engine.extractor, &context->needs);
    classifier_open(&context->classifier, model->engine.model, &options);
    return context;
}

void bronca_context_close(struct bronca_context *context)
{
    if (context == NULL)
        return;
    classifier_close(&context->classifier);
    post_maker_close(&context->maker);
    buffer_free(&context->text);
    arena_free(&context->contents);
    free(context->results);
    free(context);
}

static void keep_reasons(struct bronca_answer *answer, const struct explanation *explanation,
                         struct arena *arena)
{
    struct bronca_reason *reasons = arena_take(arena, explanation->nreasons * sizeof *reasons);

    for (size_t i = 0; i < explanation->nreasons; i++) {
        const struct reason *reason = &explanation->reasons[i];

        reasons[i] = (struct bronca_reason){arena_text(arena, reason->name).data, reason->weight,
                                            reason->is_word};
    }
    answer->reasons = reasons;
    answer->nreasons = explanation->nreasons;
}

static const struct bronca_span *keep_spans(const struct post *post, const struct result *result,
                                            struct arena *arena)
{
    struct bronca_span *spans = arena_take(arena, result->nmarks * sizeof *spans);

    for (size_t i = 0; i < result->nmarks; i++) {
        size_t start = (size_t)(result->marks[i].text.data - post->raw.data);

        spans[i] =
            (struct bronca_span){start, start + result->marks[i].text.len, result->marks[i].head};
    }
    return spans;
}

static void keep_result(struct bronca_context *context, const struct post *post,
                        const struct result *result)
{
    const struct task *task = context->task;
    struct arena *arena = &context->contents;
    struct bronca_answer *answers = arena_take(arena, task->nheads * sizeof *answers);

    for (size_t h = 0; h < task->nheads; h++) {
        const struct head *head = &task->heads[h];
        size_t output = head_output(head, result->choices[h]);

        answers[h] = (struct bronca_answer){.prediction = result->choices[h],
                                            .probability = result->probabilities[output],
                                            .score = result->scores[output]};
        if (!head_is_binary(head))
            answers[h].probabilities =
                arena_copy(arena, result->probabilities + head->first, head->width, sizeof(double));
        if (result->explanations != NULL)
            keep_reasons(&answers[h], &result->explanations[h], arena);
    }
    context->results[context->count++] =
        (struct bronca_result){answers, NOTE_NAMES[result->note], result->severity,
                               keep_spans(post, result, arena), result->nmarks};
}

static struct span text_at(const char *const *texts, const size_t *lengths, size_t i)
{
    return (struct span){texts[i], lengths != NULL ? lengths[i] : strlen(texts[i])};
}

static bool check_texts(const char *const *texts, const size_t *lengths, size_t count,
                        struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (texts == NULL || texts[i] == NULL)
            return error_set(err, "text %zu is a null pointer", i);

        struct span text = text_at(texts, lengths, i);

        if (text.len > BRONCA_MAX_TEXT)
            return error_set(err, "text %zu has over %d MiB; split it", i, BRONCA_MAX_TEXT >> 20);
        if (utf8_valid_prefix(text) < text.len)
            return error_set(err, "text %zu is not UTF-8, from byte %zu; convert it first", i,
                             utf8_valid_prefix(text));
    }
    return true;
}

bool bronca_classify(struct bronca_context *context, const char *const *texts,
                     const size_t *lengths, size_t count, struct bronca_error *error)
{
    struct classifier *classifier = &context->classifier;
    struct error err;

    context->count = 0;
    if (!check_texts(texts, lengths, count, &err)) {
        hand_over(error, &err);
        return false;
    }
    arena_clear(&context->contents);
    RESERVE(context->results, context->capacity, count);
    for (size_t i = 0; i < count; i++) {
        struct span text = text_at(texts, lengths, i);

        /* Analysis loads whole vectors, which may reach past the caller's memory. */
        context->text.len = 0;
        buffer_reserve(&context->text, text.len + TEXT_SLACK);
        buffer_put(&context->text, text);
        if (!classifier_add(classifier, post_make(&context->maker, buffer_span(&context->text)))
            && i + 1 < count)
            continue;
        for (size_t k = 0; k < classifier->count; k++) {
            struct result result = classifier_result(classifier, k);

            keep_result(context, &classifier->posts[k], &result);
        }
    }
    return true;
}

const struct bronca_result *bronca_result(const struct bronca_context *context, size_t number)
{
    return number < context->count ? &context->results[number] : NULL;
}
