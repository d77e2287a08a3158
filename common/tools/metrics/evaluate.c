#include "common/tools/metrics/evaluate.h"

#include "common/tools/metrics/curve.h"
#include "common/tools/metrics/rival.h"

enum { SCORE_DECIMALS = 4, THRESHOLD_DECIMALS = 6, THRESHOLD_STEPS = 20 };

struct sheet {
    struct buffer *out;
    bool aligned;
};

static void put_number(struct sheet sheet, const char *name, double value, int decimals,
                       const char *meaning)
{
    if (sheet.aligned)
        buffer_printf(sheet.out, "%-24s%11.*f  %s\n", name, decimals, value, meaning);
    else
        buffer_printf(sheet.out, "%s\t%.*f\n", name, decimals, value);
}

static void put_score(struct sheet sheet, const char *name, double value, const char *meaning)
{
    put_number(sheet, name, value, SCORE_DECIMALS, meaning);
}

static void put_count(struct sheet sheet, const char *name, size_t count, const char *meaning)
{
    put_number(sheet, name, (double)count, 0, meaning);
}

static void put_gap(struct sheet sheet)
{
    buffer_puts(sheet.out, sheet.aligned ? "\n" : "");
}

static void put_scores(struct sheet sheet, const struct confusion *counts, uint64_t seed)
{
    struct interval f1 = bootstrap_f1(counts, seed);

    put_score(sheet, "f1_off", confusion_f1(counts, true), "F1 of the aggressive class");
    put_score(sheet, "f1_non", confusion_f1(counts, false), "F1 of the harmless class");
    put_score(sheet, "f1_macro", confusion_macro(counts, confusion_f1), "mean of the two");
    put_score(sheet, "precision", confusion_macro(counts, confusion_precision),
              "mean of both classes");
    put_score(sheet, "recall", confusion_macro(counts, confusion_recall), "mean of both classes");
    put_score(sheet, "accuracy", confusion_accuracy(counts), "verdicts that are right");
    put_gap(sheet);
    put_score(sheet, "precision_off", confusion_precision(counts, true), "flags that are right");
    put_score(sheet, "recall_off", confusion_recall(counts, true), "aggressive posts flagged");
    put_score(sheet, "f1_off_low", f1.low, "95% bootstrap interval, from");
    put_score(sheet, "f1_off_high", f1.high, "and to");
}

static void put_ranking(struct sheet sheet, const struct scoreboard *scoreboard,
                        const struct prediction_columns *columns)
{
    const struct levels *levels = &scoreboard->levels;

    if (columns->rank != NO_COLUMN && scoreboard_has_both_classes(scoreboard)) {
        put_score(sheet, "roc_auc", curve_roc_auc(levels), "area under the ROC curve");
        put_score(sheet, "average_precision", curve_average_precision(levels),
                  "area under the precision-recall curve");
    }
    if (columns->has_probability) {
        struct reliability reliability = curve_reliability(levels);

        put_score(sheet, "calibration_error", reliability.error, "mean gap from the observed rate");
        put_score(sheet, "brier", reliability.brier, "mean squared error of the probability");
    }
}

static void put_counts(struct sheet sheet, const struct scoreboard *scoreboard)
{
    const struct confusion *counts = &scoreboard->counts;

    put_gap(sheet);
    put_count(sheet, "true_positives", counts->rows[1][1], "aggressive, flagged");
    put_count(sheet, "false_positives", counts->rows[0][1], "harmless, flagged");
    put_count(sheet, "false_negatives", counts->rows[1][0], "aggressive, missed");
    put_count(sheet, "true_negatives", counts->rows[0][0], "harmless, passed");
    put_count(sheet, "rows", confusion_total(counts), "scored");
    put_count(sheet, "unlabelled", scoreboard->unlabelled, "skipped");
}

static void put_comparison(struct sheet sheet, const struct comparison *comparison)
{
    put_gap(sheet);
    put_score(sheet, "against_f1_off", comparison->other_f1, "the other run");
    put_score(sheet, "difference", comparison->difference, "this run's f1_off less the other's");
    put_score(sheet, "difference_low", comparison->interval.low, "95% paired interval, from");
    put_score(sheet, "difference_high", comparison->interval.high, "and to");
    put_score(sheet, "p_value", comparison->p_value, "two-sided");
}

static void put_threshold(struct sheet sheet, const struct levels *levels,
                          const struct evaluate_options *options, struct buffer *caveat)
{
    struct operating_point point = curve_for_precision(levels, options->precision, options->rate);

    put_gap(sheet);
    if (point.precision_low < options->precision) {
        buffer_printf(sheet.out, sheet.aligned ? "%-24s%s\n" : "%s\t%s\n", "threshold",
                      "unreachable");
        buffer_printf(caveat,
                      "precision %g cannot be reached: the most that these rows vouch for is "
                      "%.4f; aim lower, or label more rows",
                      options->precision, point.precision_low);
        return;
    }
    put_number(sheet, "threshold", point.threshold, THRESHOLD_DECIMALS,
               "give it to the predictor as --threshold");
    put_score(sheet, "threshold_precision", point.precision, "flags that would be right");
    put_score(sheet, "threshold_precision_low", point.precision_low, "and at least, at 95%");
    put_score(sheet, "threshold_recall", point.recall, "aggressive posts that it would flag");
    put_score(sheet, "threshold_flagged", point.flagged, "all posts that it would flag");
}

static void put_thresholds(struct sheet sheet, const struct levels *levels, double rate)
{
    static const char *const names[] = {"threshold", "precision", "precision_low",
                                        "recall",    "f1_off",    "flagged"};
    const int width = sheet.aligned ? 13 : 0;
    const char *gap = sheet.aligned ? "" : "\t";

    for (size_t i = 0; i < COUNT_OF(names); i++)
        buffer_printf(sheet.out, "%*s%s", width + sheet.aligned, names[i],
                      i + 1 < COUNT_OF(names) ? gap : "\n");
    for (int step = 1; step < THRESHOLD_STEPS; step++) {
        struct operating_point point = curve_at(levels, (double)step / THRESHOLD_STEPS, rate);
        const double cells[] = {point.threshold, point.precision, point.precision_low,
                                point.recall,    point.f1,        point.flagged};

        for (size_t i = 0; i < COUNT_OF(cells); i++)
            buffer_printf(sheet.out, "%*.*f%s", width + sheet.aligned, i == 0 ? 2 : SCORE_DECIMALS,
                          cells[i], i + 1 < COUNT_OF(cells) ? gap : "\n");
    }
}

static bool moves_threshold(const struct evaluate_options *options)
{
    return options->precision > 0 || options->thresholds;
}

static bool find_columns(struct prediction_columns *columns, const struct stream *in,
                         const struct evaluate_options *options, struct error *err)
{
    if (!prediction_columns_find(columns, in, options->prefix, err)
        || !stream_require(in, "label", &columns->label, err))
        return false;
    return columns->has_probability || !moves_threshold(options)
        || error_at(err, in->name, 1,
                    "no column \"%sprobability\" to set thresholds on; "
                    "pipe the stream through svmpredict or nnpredict",
                    options->prefix);
}

static bool read_scoreboard(struct stream *in, const struct prediction_columns *columns,
                            struct rival *rival, struct scoreboard *scoreboard, struct error *err)
{
    struct prediction prediction;

    while (stream_next(in, err) && prediction_read(in, columns, &prediction, err)
           && (rival == NULL || rival_pair(rival, &prediction, err)))
        scoreboard_add(scoreboard, &prediction);
    if (error_is_set(err))
        return false;
    scoreboard_finish(scoreboard);
    return confusion_total(&scoreboard->counts) > 0
        || error_at(
               err, in->name, in->line_number,
               "no row has a label, so there is nothing to score; give normalize labelled data");
}

static bool check_classes(const struct stream *in, const struct scoreboard *scoreboard,
                          const struct evaluate_options *options, struct buffer *caveat,
                          struct error *err)
{
    int only = scoreboard->levels.rows[1] > 0;

    if (scoreboard_has_both_classes(scoreboard))
        return true;
    if (moves_threshold(options))
        return error_at(err, in->name, 0,
                        "every label is %d; a threshold needs rows of both classes", only);
    buffer_printf(caveat, "every label is %d, so go by the counts and the accuracy, not by F1",
                  only);
    return true;
}

bool evaluate_stream(struct stream *in, const struct evaluate_options *options, struct buffer *out,
                     struct buffer *caveat, struct error *err)
{
    struct sheet sheet = {out, options->aligned};
    struct prediction_columns columns;
    struct scoreboard scoreboard = {0};
    struct comparison comparison = {0};
    struct rival *rival = NULL;
    bool ok = find_columns(&columns, in, options, err);

    if (ok && options->against != NULL) {
        rival = rival_load(options->against, options->against_prefix, in, err);
        ok = rival != NULL;
    }
    ok = ok && read_scoreboard(in, &columns, rival, &scoreboard, err)
        && check_classes(in, &scoreboard, options, caveat, err)
        && (rival == NULL || rival_compare(rival, options->seed, &comparison, err));
    if (ok && options->thresholds) {
        put_thresholds(sheet, &scoreboard.levels, options->rate);
    } else if (ok) {
        buffer_puts(out, sheet.aligned ? "" : "metric\tvalue\n");
        put_scores(sheet, &scoreboard.counts, options->seed);
        put_ranking(sheet, &scoreboard, &columns);
        put_counts(sheet, &scoreboard);
        if (rival != NULL)
            put_comparison(sheet, &comparison);
        if (options->precision > 0)
            put_threshold(sheet, &scoreboard.levels, options, caveat);
    }
    rival_free(rival);
    scoreboard_free(&scoreboard);
    return ok;
}
