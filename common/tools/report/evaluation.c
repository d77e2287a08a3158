#include "common/tools/report/evaluation.h"

#include <math.h>

#include "common/tools/metrics/estimate.h"
#include "common/tools/report/charts.h"
#include "common/tools/report/marks.h"
#include "common/tools/report/tables.h"

void evaluation_open(struct evaluation *evaluation, struct subject *subject, const char *prefix,
                     size_t limit)
{
    *evaluation = (struct evaluation){.subject = subject, .prefix = prefix};
    for (int kind = 0; kind < NMISTAKES; kind++)
        evaluation->mistakes[kind].limit = limit;
}

bool evaluation_wants_row(const struct evaluation *evaluation)
{
    for (size_t h = 0; h < evaluation->subject->task->nheads; h++)
        if (subject_cell(evaluation->subject, h, POST_LABEL).len > 0)
            return true;
    return false;
}

/* NMISTAKES if there is none. A label that makes no sense is left for answers_finish to refuse. */
static enum mistake mistake_in_row(const struct subject *subject, size_t h)
{
    struct span label = subject_cell(subject, h, POST_LABEL);
    struct span prediction = subject_cell(subject, h, POST_PREDICTION);
    double truth, answer;

    if (label.len == 0 || prediction.len == 0 || span_equal(label, prediction))
        return NMISTAKES;
    if (!head_is_binary(&subject->task->heads[h]) || !parse_number(label, &truth)
        || !parse_number(prediction, &answer) || truth > 1 || answer > 1)
        return WRONG_CLASS;
    if ((truth >= 0.5) == (answer == 1))
        return NMISTAKES;
    return answer == 1 ? FALSE_ALARM : MISS;
}

/* NULL if that head has no label column. */
static const struct question *question_of(const struct evaluation *evaluation, size_t h)
{
    const struct answers *answers = &evaluation->answers;
    const char *name = evaluation->subject->task->heads[h].name;

    for (const struct question *question = answers->questions;
         question < answers->questions + answers->nquestions; question++)
        if (strcmp(question->suffix + (question->suffix[0] == '.'), name) == 0)
            return question;
    return NULL;
}

static void offer_mistake(struct evaluation *evaluation, size_t h)
{
    const struct answers *answers = &evaluation->answers;
    enum mistake kind = mistake_in_row(evaluation->subject, h);
    const struct question *question = kind < NMISTAKES ? question_of(evaluation, h) : NULL;

    if (question == NULL)
        return;

    double rank = answers_row(answers, answers->nrows - 1)[question - answers->questions].rank;
    double confidence = kind == MISS ? -rank : rank;

    if (!shortlist_offer(&evaluation->mistakes[kind], confidence))
        return;
    verdict_read_note(&evaluation->subject->verdicts, evaluation->subject->in);

    struct shown_post *post = post_copy(evaluation->subject, h, true);

    post->rank = question->has_rank ? rank : NAN;
    post->flagged = kind == FALSE_ALARM;
    shortlist_add(&evaluation->mistakes[kind], confidence, post);
}

bool evaluation_add_row(struct evaluation *evaluation, struct error *err)
{
    const struct subject *subject = evaluation->subject;
    const struct answers_wanted wanted = {.prefix = evaluation->prefix};

    if (evaluation->answers.nrows == 0
        && !answers_start(&evaluation->reader, &evaluation->answers, subject->in, &wanted, err))
        return false;
    if (!answers_add_row(&evaluation->reader, err))
        return false;
    for (size_t h = 0; h < subject->task->nheads; h++)
        offer_mistake(evaluation, h);
    return true;
}

bool evaluation_finish(struct evaluation *evaluation, struct error *err)
{
    return answers_finish(&evaluation->reader, err)
        && focus_choose(&evaluation->focus, &evaluation->answers, (struct metric){0}, err);
}

static void put_score(struct page page, const char *name, double score, const char *remark)
{
    page_put_tile(page, name, figure_of("%.3f", score).text, remark);
}

static double score_named(const struct totals *totals, const char *name)
{
    struct score scores[MOST_MAIN_SCORES];
    size_t count = main_scores(totals, scores);

    while (count > 1 && strcmp(scores[count - 1].name, name) != 0)
        count--;
    return scores[count - 1].value;
}

static bool has_curve(const struct focus *focus, const struct levels *levels)
{
    return focus_is_binary(focus) && focus_question(focus)->has_rank && levels->rows[0] > 0
        && levels->rows[1] > 0;
}

static void put_scores(struct page page, const struct totals *totals, const struct levels *levels)
{
    const struct focus *focus = totals->focus;
    struct estimate f1 = focus_estimate(focus, OUR_METRIC, BOOTSTRAP_SEED);
    const char *mean = focus->count > 1 ? "{mean of the labels|media de las etiquetas}"
                                        : "{mean of the classes|media de las clases}";
    size_t unscored = focus->answers->nrows - (size_t)totals->rows;
    struct figure rest = figure_of("{and|y} %s {not scored|sin evaluar}", counted(unscored).text);
    bool binary = focus_is_binary(focus);

    page_say(page, "<dl class=\"row tiles\">\n");
    put_score(page, binary ? "F1" : "{Macro F1|F1 macro}", f1.value,
              figure_of("%.3f {to|a} %.3f, {at|al} 95%%", f1.interval.low, f1.interval.high).text);
    put_score(page, "{Precision|Precisión}",
              binary ? tally_precision(&totals->classes[1]) : score_named(totals, "precision"),
              binary ? "{flags that are right|señalados con razón}" : mean);
    put_score(page, "{Recall|Exhaustividad}",
              binary ? tally_recall(&totals->classes[1]) : score_named(totals, "recall"),
              binary ? "{positives caught|positivos hallados}" : mean);
    put_score(page, "{Accuracy|Exactitud}", score_named(totals, "accuracy"),
              focus->count > 1 ? "{every label right|sin ningún error}"
                               : "{verdicts that are right|veredictos correctos}");
    if (binary)
        put_score(page, "{Macro F1|F1 macro}", score_named(totals, "f1_macro"), mean);
    if (has_curve(focus, levels))
        put_score(page, "ROC AUC", curve_roc_auc(levels), "{0.5 is chance|0.5 es el azar}");
    page_put_tile(page, "{Labelled posts|Con etiqueta}", counted((size_t)totals->rows).text,
                  unscored > 0 ? rest.text : "");
    page_say(page, "</dl>\n");
}

static void put_curves(struct page page, const struct totals *totals, const struct levels *levels)
{
    const struct focus *focus = totals->focus;

    if (has_curve(focus, levels))
        chart_precision_recall(page, levels, tally_precision(&totals->classes[1]),
                               tally_recall(&totals->classes[1]));
    if (focus->count == 1 && focus_question(focus)->has_probability)
        chart_calibration(page, levels, focus_is_binary(focus));
}

static void put_label_tag(struct page page, const struct subject *subject, struct span name)
{
    page_say(page, "<bdi class=\"tag t%u\">", tone_of_label(subject, name));
    put_label_name(page, name);
    page_say(page, "</bdi>");
}

static void put_class(struct page page, const char *role, struct span name)
{
    page_say(page, "<span>%s <bdi class=\"class\">", role);
    page_put_clipped(page, name, NAME_BYTES);
    page_say(page, "</bdi></span>");
}

static void put_mistake(struct page page, const struct evaluation *evaluation,
                        const struct shown_post *post)
{
    const struct subject *subject = evaluation->subject;

    page_say(page, "<li class=\"%s\">", post->flagged ? "flagged" : "passed");
    post_put_rank(page, subject, post);
    page_say(page, "<p class=\"about\">");
    if (subject->task->heads[post->head].name[0] != '\0')
        put_label_tag(page, subject, span_of(subject->task->heads[post->head].name));
    if (!question_of(evaluation, post->head)->binary) {
        put_class(page, "{label|etiqueta}", post->fields[POST_LABEL]);
        put_class(page, "{verdict|veredicto}", post->fields[POST_PREDICTION]);
    }
    post_put_source(page, post);
    page_say(page, "</p>");
    put_marked_text(page, subject, post, true);
    page_say(page, "</li>\n");
}

static void put_mistakes(struct page page, struct evaluation *evaluation, enum mistake kind)
{
    static const char *const titles[NMISTAKES] = {[FALSE_ALARM] = "{False alarms|Falsas alarmas}",
                                                  [MISS] = "{Missed|Se escaparon}",
                                                  [WRONG_CLASS] = "{Wrong class|Clase equivocada}"};
    struct shortlist *list = &evaluation->mistakes[kind];

    if (list->offered == 0)
        return;
    shortlist_trim(list);

    struct figure remark =
        figure_of("%s {of|de} %s, {most confident first|primero los más seguros}.",
                  counted(list->count).text, counted(list->offered).text);

    page_open_section(page, titles[kind], remark.text);
    page_say(page, "<ol class=\"posts\">\n");
    for (size_t i = 0; i < list->count; i++)
        put_mistake(page, evaluation, list->items[i].post);
    page_say(page, "</ol></section>\n");
}

void evaluation_put(struct page page, struct evaluation *evaluation)
{
    struct totals totals = totals_of_all_rows(&evaluation->focus, false);
    struct levels levels = question_levels(&evaluation->answers, evaluation->focus.first);

    put_scores(page, &totals, &levels);
    page_say(page, "<div class=\"row\">\n");
    put_class_table(page, evaluation->subject, &evaluation->answers);
    put_confusions(page, evaluation->subject, &evaluation->answers);
    put_curves(page, &totals, &levels);
    page_say(page, "</div>\n<div class=\"row\">\n");
    for (int kind = 0; kind < NMISTAKES; kind++)
        put_mistakes(page, evaluation, kind);
    page_say(page, "</div>\n");
    free(levels.items);
    totals_free(&totals);
}

void evaluation_close(struct evaluation *evaluation)
{
    for (int kind = 0; kind < NMISTAKES; kind++)
        shortlist_free(&evaluation->mistakes[kind]);
    answers_reader_free(&evaluation->reader);
    answers_free(&evaluation->answers);
}
