#include "common/tools/metrics/evaluate.h"

#include "common/base/notice.h"
#include "common/formats/stream/escape.h"
#include "common/tools/metrics/curve.h"
#include "common/tools/metrics/estimate.h"
#include "common/tools/metrics/rival.h"
#include "common/tools/metrics/tables.h"

enum { THRESHOLD_DECIMALS = 6, WIDEST_CONFUSION = 12 };

static void put_count(struct sheet sheet, const char *name, double count, const char *meaning)
{
    sheet_number(sheet, name, count, 0, meaning);
}

static void put_joined(struct sheet sheet, const char *start, const char *end, double value,
                       int decimals, const char *meaning)
{
    char *name = string_printf("%s%s", start, end);

    sheet_number(sheet, name, value, decimals, meaning);
    free(name);
}

static void put_interval(struct sheet sheet, const struct focus *focus, uint64_t seed)
{
    struct interval interval = focus_estimate(focus, OUR_METRIC, seed).interval;
    char *name = focus_metric_name(focus);

    put_joined(sheet, name, "_low", interval.low, SHEET_DECIMALS, "95% bootstrap interval, from");
    put_joined(sheet, name, "_high", interval.high, SHEET_DECIMALS, "and to");
    free(name);
}

static void put_scores(struct sheet sheet, const struct totals *totals, uint64_t seed)
{
    const struct focus *focus = totals->focus;
    struct score scores[MOST_MAIN_SCORES];
    size_t count = main_scores(totals, scores);

    for (size_t i = 0; i < count; i++)
        sheet_score(sheet, scores[i].name, scores[i].value, scores[i].meaning);
    sheet_gap(sheet);
    if (focus_is_binary(focus)) {
        sheet_score(sheet, "precision_off", tally_precision(&totals->classes[1]),
                    "flags that are right");
        sheet_score(sheet, "recall_off", tally_recall(&totals->classes[1]),
                    "posts labelled 1 that are flagged");
    }
    put_interval(sheet, focus, seed);
}

static bool has_both_sides(const struct levels *levels)
{
    return levels->rows[0] > 0 && levels->rows[1] > 0;
}

static void put_ranking(struct sheet sheet, const struct question *question,
                        const struct levels *levels)
{
    if (question->binary && question->has_rank && has_both_sides(levels)) {
        sheet_score(sheet, "roc_auc", curve_roc_auc(levels), "area under the ROC curve");
        sheet_score(sheet, "average_precision", curve_average_precision(levels),
                    "area under the precision-recall curve");
    }
    if (question->has_probability) {
        struct reliability reliability = curve_reliability(levels);

        sheet_score(sheet, "calibration_error", reliability.error,
                    "mean gap from the observed rate");
        if (question->binary)
            sheet_score(sheet, "brier", reliability.brier, "mean squared error of the probability");
    }
}

/* Rows that have a label but, since their record was bad, no verdict. */
static size_t count_unanswered(const struct focus *focus)
{
    size_t count = 0;

    for (size_t row = 0; row < focus->answers->nrows; row++) {
        const struct answer *answers = answers_row(focus->answers, row) + focus->first;
        bool labelled = false, scored = false;

        for (size_t i = 0; i < focus->count; i++) {
            labelled |= answers[i].label != NO_CLASS;
            scored |= answer_is_scored(&answers[i]);
        }
        count += labelled && !scored;
    }
    return count;
}

static void put_counts(struct sheet sheet, const struct totals *totals)
{
    const struct class_tally *classes = totals->classes;
    double unanswered = (double)count_unanswered(totals->focus);

    sheet_gap(sheet);
    if (focus_is_binary(totals->focus)) {
        put_count(sheet, "true_positives", classes[1].hits, "labelled 1, flagged");
        put_count(sheet, "false_positives", classes[1].predicted - classes[1].hits,
                  "labelled 0, flagged");
        put_count(sheet, "false_negatives", classes[1].labelled - classes[1].hits,
                  "labelled 1, missed");
        put_count(sheet, "true_negatives", classes[0].hits, "labelled 0, passed");
    }
    put_count(sheet, "rows", totals->rows, "scored");
    put_count(sheet, "unlabelled",
              (double)totals->focus->answers->nrows - totals->rows - unanswered, "skipped");
    if (unanswered > 0)
        put_count(sheet, "unanswered", unanswered, "skipped, having a label but no verdict");
}

static void put_comparison(struct sheet sheet, const struct focus *focus, uint64_t seed)
{
    struct estimate lead = focus_estimate(focus, OUR_LEAD, seed);
    struct totals rivals = totals_of_all_rows(focus, true);
    char *name = focus_metric_name(focus);

    sheet_gap(sheet);
    put_joined(sheet, "against_", name, totals_metric(&rivals), SHEET_DECIMALS, "the other run");
    sheet_score(sheet, "difference", lead.value, "this run's less the other's");
    sheet_score(sheet, "difference_low", lead.interval.low, "95% paired interval, from");
    sheet_score(sheet, "difference_high", lead.interval.high, "and to");
    sheet_score(sheet, "p_value", lead.p_value, "two-sided");
    totals_free(&rivals);
    free(name);
}

static void put_threshold(struct sheet sheet, const struct levels *levels,
                          const struct evaluate_options *options)
{
    struct operating_point point = curve_for_precision(levels, options->precision, options->rate);

    sheet_gap(sheet);
    if (point.precision_low < options->precision) {
        buffer_printf(sheet.out, sheet.aligned ? "%-24s%s\n" : "%s\t%s\n", "threshold",
                      "unreachable");
        notice("precision %g cannot be reached: the most that these rows vouch for is %.4f; aim "
               "lower, or label more rows",
               options->precision, point.precision_low);
        return;
    }
    sheet_number(sheet, "threshold", point.threshold, THRESHOLD_DECIMALS,
                 "give it to the predictor as --threshold");
    sheet_score(sheet, "threshold_precision", point.precision, "flags that would be right");
    sheet_score(sheet, "threshold_precision_low", point.precision_low, "and at least, at 95%");
    sheet_score(sheet, "threshold_recall", point.recall, "posts labelled 1 that it would flag");
    sheet_score(sheet, "threshold_flagged", point.flagged, "all posts that it would flag");
}

static void list_class(void *context, const char *name, const struct class_tally *tally)
{
    struct sheet sheet = *(struct sheet *)context;

    put_joined(sheet, "f1.", name, tally_f1(tally), SHEET_DECIMALS, "");
    put_joined(sheet, "precision.", name, tally_precision(tally), SHEET_DECIMALS, "");
    put_joined(sheet, "recall.", name, tally_recall(tally), SHEET_DECIMALS, "");
    put_joined(sheet, "rows.", name, tally->labelled, 0, "");
}

static void put_classes(struct sheet sheet, const struct focus *focus)
{
    const struct question *question = focus_question(focus);

    if (focus->answers->nquestions == 1 && question->binary)
        return;
    if (!sheet.aligned) {
        visit_classes(focus->answers, false, list_class, &sheet);
        return;
    }
    sheet_gap(sheet);
    table_of_classes(sheet, focus->answers, false);
    if (focus->count == 1 && !question->binary && question->classes.count <= WIDEST_CONFUSION) {
        sheet_gap(sheet);
        table_of_confusions(sheet, focus);
    }
}

static void put_list(struct sheet sheet, const struct totals *totals, const struct levels *levels,
                     const struct evaluate_options *options)
{
    const struct focus *focus = totals->focus;

    buffer_puts(sheet.out, sheet.aligned ? "" : "metric\tvalue\n");
    put_scores(sheet, totals, options->seed);
    if (focus->count == 1)
        put_ranking(sheet, focus_question(focus), levels);
    put_counts(sheet, totals);
    if (options->against != NULL)
        put_comparison(sheet, focus, options->seed);
    if (options->precision > 0)
        put_threshold(sheet, levels, options);
    put_classes(sheet, focus);
}

static bool can_move_threshold(const struct focus *focus, const struct levels *levels,
                               const char *prefix, struct error *err)
{
    const char *name = focus->answers->name;

    if (!focus_question(focus)->binary)
        return error_at(err, name, 0, "the labels are classes, which have no threshold");
    if (!focus_question(focus)->has_probability)
        return error_at(err, name, 1,
                        "no column \"%sprobability%s\" to set thresholds on; "
                        "pipe the stream through svmpredict or nnpredict",
                        prefix, focus_question(focus)->suffix);
    return has_both_sides(levels)
        || error_at(err, name, 0, "every label is %d; a threshold needs rows of both classes",
                    levels->rows[1] > 0);
}

static bool check_request(const struct focus *focus, const struct levels *levels,
                          const struct evaluate_options *options, struct error *err)
{
    bool moves_threshold = options->precision > 0 || options->thresholds;

    if (focus->count > 1 && (moves_threshold || options->confusion))
        return error_at(err, focus->answers->name, 1,
                        "there are several labels; choose one, as in --label '%s'",
                        focus_question(focus)->suffix + 1);
    if (moves_threshold)
        return can_move_threshold(focus, levels, options->prefix, err);
    if (focus_is_binary(focus) && !has_both_sides(levels))
        notice("every label is %d, so go by the counts and the accuracy, not by F1",
               levels->rows[1] > 0);
    return true;
}

static bool put_request(const struct focus *focus, const struct evaluate_options *options,
                        struct sheet sheet, struct error *err)
{
    struct levels levels = question_levels(focus->answers, focus->first);
    struct totals totals = totals_of_all_rows(focus, false);
    bool ok = check_request(focus, &levels, options, err);

    if (ok && options->thresholds)
        table_of_thresholds(sheet, &levels, options->rate);
    else if (ok && options->classes)
        table_of_classes(sheet, focus->answers, true);
    else if (ok && options->confusion)
        table_of_confusions(sheet, focus);
    else if (ok && options->by != NULL)
        table_of_groups(sheet, focus, options->by, options->against != NULL);
    else if (ok)
        put_list(sheet, &totals, &levels, options);
    totals_free(&totals);
    free(levels.items);
    return ok;
}

static bool check_answered(const struct focus *focus, struct error *err)
{
    struct totals totals = totals_of_all_rows(focus, false);
    size_t unanswered = count_unanswered(focus);
    bool any = totals.rows > 0;

    totals_free(&totals);
    if (any && unanswered > 0)
        notice("%s: skipped %zu labelled row%s without a verdict", focus->answers->name, unanswered,
               unanswered == 1 ? "" : "s");
    return any
        || error_at(err, focus->answers->name, 0,
                    "no labelled row has a verdict; see the rows' notes, and normalize's rejects");
}

static bool read_run(struct answers *answers, struct focus *focus, const char *path, bool paired,
                     const struct evaluate_options *options, struct error *err)
{
    struct answers_wanted wanted = {options->prefix, options->label, options->by, paired};

    return answers_read(answers, path, &wanted, err)
        && focus_choose(focus, answers, options->metric, err) && check_answered(focus, err);
}

bool evaluate_run(const char *path, const struct evaluate_options *options, struct buffer *out,
                  struct error *err)
{
    struct answers_wanted of_rival = {options->against_prefix, options->label, NULL, true};
    struct answers answers = {0}, rival = {0};
    struct focus focus;
    bool paired = options->against != NULL;
    /* The rival first, so that a wrong name shows before a long run has been waited for. */
    bool ok = (!paired || answers_read(&rival, options->against, &of_rival, err))
        && read_run(&answers, &focus, path, paired, options, err)
        && (!paired || rival_pair(&answers, focus.first, focus.count, &rival, err))
        && put_request(&focus, options, (struct sheet){out, options->aligned}, err);

    answers_free(&rival);
    answers_free(&answers);
    return ok;
}

/* The length of the folder that all the paths share, with its slash. */
static size_t shared_folder(struct arguments paths)
{
    const char *first = paths.items[0];
    size_t len = strlen(first);

    for (size_t i = 1; i < paths.count; i++)
        while (strncmp(paths.items[i], first, len) != 0)
            len--;
    while (len > 0 && first[len - 1] != '/')
        len--;
    return len;
}

static void put_runs_header(struct grid *grid, const struct focus *focus)
{
    static const char *const names[] = {
        "low", "high", "difference", "difference_low", "difference_high", "p_value"};
    char *metric_name = focus_metric_name(focus);

    grid_text(grid, "run");
    grid_text(grid, metric_name);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        grid_text(grid, names[i]);
    grid_end_row(grid);
    free(metric_name);
}

static void put_estimate(struct grid *grid, struct estimate estimate)
{
    grid_score(grid, estimate.value);
    grid_score(grid, estimate.interval.low);
    grid_score(grid, estimate.interval.high);
}

static void put_run(struct grid *grid, const char *name, const struct focus *focus, uint64_t seed)
{
    struct estimate lead = focus_estimate(focus, OUR_LEAD, seed);
    struct buffer cell = {0};

    cell_put(&cell, span_of(name));
    grid_text(grid, buffer_string(&cell));
    put_estimate(grid, focus_estimate(focus, OUR_METRIC, seed));
    put_estimate(grid, lead);
    grid_score(grid, lead.p_value);
    grid_end_row(grid);
    buffer_free(&cell);
}

bool evaluate_runs(struct arguments paths, const struct evaluate_options *options,
                   struct buffer *out, struct error *err)
{
    struct answers first = {0}, later = {0};
    struct grid grid = {0};
    size_t folder_len = shared_folder(paths);
    bool ok = true;

    for (size_t i = 0; ok && i < paths.count; i++) {
        struct answers *answers = i == 0 ? &first : &later;
        struct focus focus;

        ok = read_run(answers, &focus, paths.items[i], true, options, err)
            && rival_pair(answers, focus.first, focus.count, &first, err);
        if (ok && i == 0)
            put_runs_header(&grid, &focus);
        if (ok)
            put_run(&grid, paths.items[i] + folder_len, &focus, options->seed);
        answers_free(&later);
    }
    if (ok)
        sheet_grid((struct sheet){out, options->aligned}, &grid);
    buffer_free(&grid.text);
    answers_free(&first);
    return ok;
}
