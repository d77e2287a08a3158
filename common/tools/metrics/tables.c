#include "common/tools/metrics/tables.h"

#include <math.h>

#include "common/tools/metrics/curve.h"

enum { THRESHOLD_STEPS = 20, MOST_GROUP_SCORES = MOST_MAIN_SCORES + 3 };

static void put_header(struct grid *grid, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        grid_text(grid, names[i]);
    grid_end_row(grid);
}

static char *class_title(const struct question *question, uint32_t which)
{
    const char *name = names_get(&question->classes, which).data;

    if (question->suffix[0] == '\0')
        return string_from(span_of(name));
    return question->binary ? string_from(span_of(question->suffix + 1))
                            : string_printf("%s.%s", question->suffix + 1, name);
}

void visit_classes(const struct answers *answers, bool with_binary_label,
                   void (*visit)(void *context, const char *name, const struct class_tally *tally),
                   void *context)
{
    for (size_t i = 0; i < answers->nquestions; i++) {
        const struct question *question = &answers->questions[i];
        bool plain = question->suffix[0] == '\0';

        if (plain && question->binary && !with_binary_label)
            continue;

        struct focus focus = focus_on(answers, i);
        struct totals totals = totals_of_all_rows(&focus, false);

        for (uint32_t which = question->binary && !plain; which < totals.nclasses; which++) {
            char *title = class_title(question, which);

            if (question->binary || tally_occurs(&totals.classes[which]))
                visit(context, title, &totals.classes[which]);
            free(title);
        }
        totals_free(&totals);
    }
}

static void put_class(void *context, const char *name, const struct class_tally *tally)
{
    struct grid *grid = context;

    grid_text(grid, name);
    grid_score(grid, tally_precision(tally));
    grid_score(grid, tally_recall(tally));
    grid_score(grid, tally_f1(tally));
    grid_count(grid, tally->labelled);
    grid_count(grid, tally->predicted);
    grid_end_row(grid);
}

void table_of_classes(struct sheet sheet, const struct answers *answers, bool with_binary_label)
{
    static const char *const names[] = {"class", "precision", "recall", "f1", "rows", "predicted"};
    struct grid grid = {0};

    put_header(&grid, names, COUNT_OF(names));
    visit_classes(answers, with_binary_label, put_class, &grid);
    sheet_grid(sheet, &grid);
}

void table_of_confusions(struct sheet sheet, const struct focus *focus)
{
    const struct names *classes = &focus_question(focus)->classes;
    size_t nclasses = classes->count, *counts = question_confusions(focus->answers, focus->first);
    struct grid grid = {0};

    grid_text(&grid, sheet.aligned ? "label \\ prediction" : "label");
    for (uint32_t prediction = 0; prediction < nclasses; prediction++)
        grid_text(&grid, names_get(classes, prediction).data);
    grid_end_row(&grid);
    for (uint32_t label = 0; label < nclasses; label++) {
        grid_text(&grid, names_get(classes, label).data);
        for (size_t prediction = 0; prediction < nclasses; prediction++)
            grid_count(&grid, (double)counts[label * nclasses + prediction]);
        grid_end_row(&grid);
    }
    sheet_grid(sheet, &grid);
    free(counts);
}

struct breakdown {
    struct grid grid;
    struct totals ours, rivals;
    const char *metric_name;
    bool has_rival;
    /* Of each column, over the groups so far (Welford 1962). */
    double means[MOST_GROUP_SCORES], squares[MOST_GROUP_SCORES];
    size_t ngroups;
};

static size_t group_scores(const struct breakdown *breakdown, struct score *scores)
{
    const struct focus *focus = breakdown->ours.focus;
    size_t count = main_scores(&breakdown->ours, scores);
    double ours = totals_metric(&breakdown->ours), rivals = totals_metric(&breakdown->rivals);

    if (focus->metric.kind == METRIC_F1 && !focus_is_binary(focus))
        scores[count++] = (struct score){.name = breakdown->metric_name, .value = ours};
    if (breakdown->has_rival) {
        scores[count++] = (struct score){.name = "against", .value = rivals};
        scores[count++] = (struct score){.name = "difference", .value = ours - rivals};
    }
    return count;
}

static void put_group(struct breakdown *breakdown, const char *name)
{
    struct score scores[MOST_GROUP_SCORES];
    size_t count = group_scores(breakdown, scores);

    breakdown->ngroups++;
    grid_text(&breakdown->grid, name);
    grid_count(&breakdown->grid, breakdown->ours.rows);
    for (size_t i = 0; i < count; i++) {
        double step = scores[i].value - breakdown->means[i];

        breakdown->means[i] += step / (double)breakdown->ngroups;
        breakdown->squares[i] += step * (scores[i].value - breakdown->means[i]);
        grid_score(&breakdown->grid, scores[i].value);
    }
    grid_end_row(&breakdown->grid);
}

static void put_mean_and_spread(struct breakdown *breakdown, size_t nscores)
{
    struct grid *grid = &breakdown->grid;

    grid_text(grid, "mean");
    grid_text(grid, "");
    for (size_t i = 0; i < nscores; i++)
        grid_score(grid, breakdown->means[i]);
    grid_end_row(grid);
    grid_text(grid, "sd");
    grid_text(grid, "");
    for (size_t i = 0; i < nscores; i++)
        grid_score(grid, sqrt(ratio(breakdown->squares[i], (double)breakdown->ngroups - 1)));
    grid_end_row(grid);
}

static void put_groups(struct breakdown *breakdown, const struct answers *answers)
{
    const struct keys *groups = &answers->groups;
    /* Each group's rows as a chain of row numbers plus one, which 0 ends. */
    size_t *last = allocate(groups->values.count, sizeof *last);
    size_t *earlier = allocate(answers->nrows, sizeof *earlier);

    for (size_t row = 0; row < answers->nrows; row++) {
        earlier[row] = last[groups->of_row[row]];
        last[groups->of_row[row]] = row + 1;
    }
    for (uint32_t group = 0; group < groups->values.count; group++) {
        totals_clear(&breakdown->ours);
        totals_clear(&breakdown->rivals);
        for (size_t link = last[group]; link != 0; link = earlier[link - 1]) {
            totals_add(&breakdown->ours, answers_row(answers, link - 1), false, 1);
            totals_add(&breakdown->rivals, answers_row(answers, link - 1), true, 1);
        }
        if (breakdown->ours.rows > 0)
            put_group(breakdown, names_get(&groups->values, group).data);
    }
    free(last);
    free(earlier);
}

void table_of_groups(struct sheet sheet, const struct focus *focus, const char *column,
                     bool has_rival)
{
    char *metric_name = focus_metric_name(focus);
    struct breakdown breakdown = {.ours = totals_new(focus),
                                  .rivals = totals_new(focus),
                                  .metric_name = metric_name,
                                  .has_rival = has_rival};
    struct score scores[MOST_GROUP_SCORES];
    size_t nscores = group_scores(&breakdown, scores);

    grid_text(&breakdown.grid, column);
    grid_text(&breakdown.grid, "rows");
    for (size_t i = 0; i < nscores; i++)
        grid_text(&breakdown.grid, scores[i].name);
    grid_end_row(&breakdown.grid);
    put_groups(&breakdown, focus->answers);
    put_mean_and_spread(&breakdown, nscores);
    sheet_grid(sheet, &breakdown.grid);
    totals_free(&breakdown.ours);
    totals_free(&breakdown.rivals);
    free(metric_name);
}

void table_of_thresholds(struct sheet sheet, const struct levels *levels, double rate)
{
    static const char *const names[] = {"threshold", "precision", "precision_low",
                                        "recall",    "f1_off",    "flagged"};
    struct grid grid = {0};

    put_header(&grid, names, COUNT_OF(names));
    for (int step = 1; step < THRESHOLD_STEPS; step++) {
        struct operating_point point = curve_at(levels, (double)step / THRESHOLD_STEPS, rate);
        const double cells[] = {point.precision, point.precision_low, point.recall, point.f1,
                                point.flagged};

        grid_number(&grid, point.threshold, 2);
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            grid_score(&grid, cells[i]);
        grid_end_row(&grid);
    }
    sheet_grid(sheet, &grid);
}
