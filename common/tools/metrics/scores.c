#include "common/tools/metrics/scores.h"

static struct metric default_metric(const struct question *question)
{
    return (struct metric){.kind = question->binary ? METRIC_F1 : METRIC_MACRO_F1,
                           .class_number = 1};
}

struct focus focus_on(const struct answers *answers, size_t which)
{
    return (struct focus){answers, which, 1, default_metric(&answers->questions[which])};
}

static bool focus_on_named(struct focus *focus, const char *name, struct error *err)
{
    const struct answers *answers = focus->answers;

    for (size_t which = 0; which < answers->nquestions; which++) {
        if (answers->questions[which].binary
            && strcmp(answers->questions[which].suffix + 1, name) == 0) {
            *focus = focus_on(answers, which);
            return true;
        }
    }
    return error_set(err,
                     "--metric names \"%.60s\", which is no binary label; for a class of one of "
                     "several labels, add --label",
                     name);
}

bool focus_choose(struct focus *focus, const struct answers *answers, struct metric metric,
                  struct error *err)
{
    const struct question *first = &answers->questions[0];

    *focus = (struct focus){answers, 0, first->suffix[0] == '\0' ? 1 : answers->nquestions, metric};
    if (focus->count == 1)
        return metric_bind(&focus->metric, first->binary ? NULL : &first->classes, err);
    if (metric.class_name != NULL)
        return focus_on_named(focus, metric.class_name, err);
    focus->metric.kind = metric.kind == METRIC_ACCURACY ? METRIC_ACCURACY : METRIC_MACRO_F1;
    return true;
}

char *focus_metric_name(const struct focus *focus)
{
    const struct metric *metric = &focus->metric;

    if (metric->kind != METRIC_F1)
        return string_from(metric->kind == METRIC_ACCURACY ? SPAN("accuracy") : SPAN("f1_macro"));
    if (focus_is_binary(focus))
        return string_from(metric->class_number == 1 ? SPAN("f1_off") : SPAN("f1_non"));
    return string_printf("f1.%s", metric->class_name);
}

struct totals totals_new(const struct focus *focus)
{
    struct totals totals = {.focus = focus};

    for (size_t i = 0; i < focus->count; i++)
        totals.nclasses += focus_question(focus)[i].classes.count;
    totals.classes = allocate(totals.nclasses, sizeof *totals.classes);
    return totals;
}

void totals_add(struct totals *totals, const struct answer *row, bool of_rival, double weight)
{
    const struct focus *focus = totals->focus;
    struct class_tally *classes = totals->classes;
    bool scored = false, right = true;

    for (size_t i = 0; i < focus->count; i++) {
        const struct answer *answer = &row[focus->first + i];
        uint32_t prediction = of_rival ? answer->rival : answer->prediction;

        if (answer->label != NO_CLASS && prediction != NO_CLASS) {
            classes[answer->label].labelled += weight;
            classes[prediction].predicted += weight;
            classes[prediction].hits += prediction == answer->label ? weight : 0;
            scored = true;
            right &= prediction == answer->label;
        }
        classes += focus_question(focus)[i].classes.count;
    }
    totals->rows += scored ? weight : 0;
    totals->right += scored && right ? weight : 0;
}

struct totals totals_of_all_rows(const struct focus *focus, bool of_rival)
{
    struct totals totals = totals_new(focus);

    for (size_t row = 0; row < focus->answers->nrows; row++)
        totals_add(&totals, answers_row(focus->answers, row), of_rival, 1);
    return totals;
}

void totals_clear(struct totals *totals)
{
    memset(totals->classes, 0, totals->nclasses * sizeof *totals->classes);
    totals->rows = totals->right = 0;
}

void totals_free(struct totals *totals)
{
    free(totals->classes);
}

/* A binary label counts by its positive class alone, and any other by the mean of its classes. */
static double mean_of_labels(const struct totals *totals,
                             double (*score)(const struct class_tally *))
{
    const struct class_tally *classes = totals->classes;
    double sum = 0;

    for (size_t i = 0; i < totals->focus->count; i++) {
        const struct question *question = &focus_question(totals->focus)[i];

        sum += question->binary ? score(&classes[1])
                                : tally_mean(classes, question->classes.count, score);
        classes += question->classes.count;
    }
    return sum / (double)totals->focus->count;
}

static double macro(const struct totals *totals, double (*score)(const struct class_tally *))
{
    return totals->focus->count > 1 ? mean_of_labels(totals, score)
                                    : tally_mean(totals->classes, totals->nclasses, score);
}

static double micro_f1(const struct totals *totals)
{
    const struct class_tally *classes = totals->classes;
    struct class_tally sum = {0};

    for (size_t i = 0; i < totals->focus->count; i++) {
        const struct question *question = &focus_question(totals->focus)[i];

        for (size_t which = question->binary; which < question->classes.count; which++) {
            sum.hits += classes[which].hits;
            sum.labelled += classes[which].labelled;
            sum.predicted += classes[which].predicted;
        }
        classes += question->classes.count;
    }
    return tally_f1(&sum);
}

static double weighted_f1(const struct totals *totals)
{
    double sum = 0;

    for (size_t which = 0; which < totals->nclasses; which++)
        sum += totals->classes[which].labelled * tally_f1(&totals->classes[which]);
    return ratio(sum, totals->rows);
}

double totals_metric(const struct totals *totals)
{
    const struct metric *metric = &totals->focus->metric;

    if (metric->kind == METRIC_F1)
        return tally_f1(&totals->classes[metric->class_number]);
    return metric->kind == METRIC_ACCURACY ? ratio(totals->right, totals->rows)
                                           : macro(totals, tally_f1);
}

size_t main_scores(const struct totals *totals, struct score scores[MOST_MAIN_SCORES])
{
    bool several = totals->focus->count > 1;
    const char *mean = several ? "mean of the labels" : "mean of the classes";
    size_t count = 0;

    if (focus_is_binary(totals->focus)) {
        scores[count++] = (struct score){"f1_off", "F1 of the aggressive class, or label 1",
                                         tally_f1(&totals->classes[1])};
        scores[count++] = (struct score){"f1_non", "F1 of the harmless class, or label 0",
                                         tally_f1(&totals->classes[0])};
    }
    scores[count++] = (struct score){"f1_macro", mean, macro(totals, tally_f1)};
    scores[count++] = (struct score){"precision", mean, macro(totals, tally_precision)};
    scores[count++] = (struct score){"recall", mean, macro(totals, tally_recall)};
    scores[count++] = (struct score){
        "accuracy", several ? "rows with every label right" : "verdicts that are right",
        ratio(totals->right, totals->rows)};
    if (several)
        scores[count++] = (struct score){"f1_micro", "of all the labels pooled", micro_f1(totals)};
    else if (!focus_is_binary(totals->focus))
        scores[count++] = (struct score){"f1_weighted", "mean of the classes, by their rows",
                                         weighted_f1(totals)};
    return count;
}

struct levels question_levels(const struct answers *answers, size_t which)
{
    struct histogram ranks = {0};
    size_t rows[2] = {0, 0};

    for (size_t row = 0; row < answers->nrows; row++) {
        const struct answer *answer = &answers_row(answers, row)[which];
        bool side = answer->label == (answers->questions[which].binary ? 1 : answer->prediction);

        if (answer_is_scored(answer)) {
            histogram_add(&ranks, answer->rank, side);
            rows[side]++;
        }
    }
    return histogram_levels(&ranks, rows);
}

size_t *question_confusions(const struct answers *answers, size_t which)
{
    size_t nclasses = answers->questions[which].classes.count;
    size_t *counts = allocate(nclasses * nclasses, sizeof *counts);

    for (size_t row = 0; row < answers->nrows; row++) {
        const struct answer *answer = &answers_row(answers, row)[which];

        if (answer_is_scored(answer))
            counts[answer->label * nclasses + answer->prediction]++;
    }
    return counts;
}
