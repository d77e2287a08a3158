#include "common/tools/report/report.h"

#include <math.h>

#include "common/base/notice.h"
#include "common/tools/metrics/bootstrap.h"
#include "common/tools/report/charts.h"
#include "common/tools/report/html.h"
#include "common/tools/report/shortlist.h"

enum { TITLE_BYTES = 200 };

/* All that the page needs of the stream. */
struct digest {
    struct prediction_columns columns;
    struct post_columns post_columns;
    struct scoreboard scoreboard;
    struct shortlist false_alarms, misses;

    /* Of the rows without a label. */
    struct shortlist queue;
    struct spread spread;
    size_t flagged, noted;
};

static struct shown_post *offer_labelled(struct digest *digest, const struct prediction *prediction)
{
    if (prediction->flagged == (prediction->label == LABEL_AGGRESSIVE))
        return NULL;
    return prediction->flagged ? shortlist_offer(&digest->false_alarms, prediction->rank)
                               : shortlist_offer(&digest->misses, -prediction->rank);
}

static struct shown_post *offer_unlabelled(struct digest *digest, const struct stream *in,
                                           const struct prediction *prediction)
{
    uint32_t note = digest->post_columns.fields[POST_NOTE];

    digest->flagged += prediction->flagged;
    digest->noted += note != NO_COLUMN && in->cells[note].len > 0;
    if (digest->columns.has_probability) {
        size_t bin = (size_t)fminf(prediction->rank * SPREAD_BINS, SPREAD_BINS - 1);

        digest->spread.posts[bin][prediction->flagged]++;
    }
    return shortlist_offer(&digest->queue, prediction->rank);
}

static bool read_digest(struct digest *digest, struct stream *in, const char *prefix,
                        struct error *err)
{
    struct prediction prediction;

    if (!prediction_columns_find(&digest->columns, in, prefix, err))
        return false;
    digest->post_columns = post_columns_find(in, prefix);
    while (stream_next(in, err) && prediction_read(in, &digest->columns, &prediction, err)) {
        struct shown_post *post = prediction.label != LABEL_UNKNOWN
            ? offer_labelled(digest, &prediction)
            : offer_unlabelled(digest, in, &prediction);

        if (post != NULL)
            post_read(post, in, &digest->post_columns, &prediction);
        scoreboard_add(&digest->scoreboard, &prediction);
        notice_rows(in->line_number - 1);
    }
    scoreboard_finish(&digest->scoreboard);
    return !error_is_set(err);
}

static void put_head(struct buffer *page, struct span title)
{
    /* The policy is a second line of defence: were any markup to slip in, it could neither run
     * nor fetch anything. */
    buffer_puts(page,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>");
    html_put_clipped(page, title, TITLE_BYTES);
    buffer_printf(page, "</title>\n<style>\n%s</style>\n", REPORT_STYLE);
    buffer_puts(page, "<header><p class=\"brand\">bronca</p><h1>");
    html_put_clipped(page, title, TITLE_BYTES);
    buffer_puts(page, "</h1></header>\n");
}

static void open_tile(struct buffer *page, const char *name)
{
    buffer_printf(page, "<div><dt>%s<dd><b>", name);
}

static void close_tile(struct buffer *page, const char *remark)
{
    buffer_printf(page, "</b><span class=\"soft\">%s</span></div>\n", remark);
}

static void put_score_tile(struct buffer *page, const char *name, double score, const char *remark)
{
    open_tile(page, name);
    buffer_printf(page, "%.3f", score);
    close_tile(page, remark);
}

static void put_count_tile(struct buffer *page, const char *name, size_t count, const char *remark)
{
    open_tile(page, name);
    html_put_count(page, count);
    close_tile(page, remark);
}

static void open_section(struct buffer *page, const char *title, const char *remark)
{
    buffer_printf(page, "<section><h2>%s</h2><p class=\"soft\">%s</p>\n", title, remark);
}

static bool has_curve(const struct digest *digest)
{
    return digest->columns.rank != NO_COLUMN && scoreboard_has_both_classes(&digest->scoreboard);
}

static void put_scores(struct buffer *page, const struct digest *digest)
{
    const struct confusion *counts = &digest->scoreboard.counts;
    struct interval f1 = bootstrap_f1(counts, BOOTSTRAP_SEED);
    char *interval = string_printf("%.3f to %.3f, at 95%%", f1.low, f1.high);
    char *share =
        string_printf("%.1f%% aggressive",
                      100 * ratio(confusion_labelled(counts, true), confusion_total(counts)));

    buffer_puts(page, "<dl class=\"row tiles\">\n");
    put_score_tile(page, "F1, aggressive class", confusion_f1(counts, true), interval);
    put_score_tile(page, "Precision", confusion_precision(counts, true), "flags that are right");
    put_score_tile(page, "Recall", confusion_recall(counts, true), "aggression caught");
    put_score_tile(page, "Accuracy", confusion_accuracy(counts), "verdicts that are right");
    if (has_curve(digest))
        put_score_tile(page, "ROC AUC", curve_roc_auc(&digest->scoreboard.levels), "0.5 is chance");
    put_count_tile(page, "Labelled posts", confusion_total(counts), share);
    buffer_puts(page, "</dl>\n");
    free(interval);
    free(share);
}

static void put_figures(struct buffer *page, const struct digest *digest)
{
    buffer_puts(page, "<div class=\"row\">\n");
    open_section(page, "Confusion matrix", "Labels down, verdicts across.");
    chart_confusion(page, &digest->scoreboard.counts);
    buffer_puts(page, "</section>\n");
    if (has_curve(digest)) {
        open_section(page, "Precision and recall", "The dot is these verdicts; dashes are chance.");
        chart_precision_recall(page, &digest->scoreboard);
        buffer_puts(page, "</section>\n");
    }
    if (digest->columns.has_probability) {
        struct reliability reliability = curve_reliability(&digest->scoreboard.levels);
        char *remark = string_printf("Mean error %.3f; dashes are perfect.", reliability.error);

        open_section(page, "Calibration", remark);
        chart_calibration(page, &reliability);
        buffer_puts(page, "</section>\n");
        free(remark);
    }
    buffer_puts(page, "</div>\n");
}

static void put_posts(struct buffer *page, const struct digest *digest, struct shortlist *list,
                      const char *title, const char *order)
{
    shortlist_trim(list);
    buffer_printf(page, "<section><h2>%s</h2><p class=\"soft\">", title);
    if (list->offered == 0) {
        buffer_puts(page, "None.</p></section>\n");
        return;
    }
    html_put_count(page, list->count);
    buffer_puts(page, " of ");
    html_put_count(page, list->offered);
    buffer_printf(page, ", %s first.</p>\n<ol class=\"posts\">\n", order);
    for (size_t i = 0; i < list->count; i++)
        post_put(page, &list->items[i].post, digest->columns.has_probability);
    buffer_puts(page, "</ol></section>\n");
}

static void put_evaluation(struct buffer *page, struct digest *digest)
{
    put_scores(page, digest);
    put_figures(page, digest);
    buffer_puts(page, "<div class=\"row\">\n");
    put_posts(page, digest, &digest->false_alarms, "Harmless, but flagged", "most confident");
    put_posts(page, digest, &digest->misses, "Aggressive, but missed", "most confident");
    buffer_puts(page, "</div>\n");
}

static void put_queue(struct buffer *page, struct digest *digest)
{
    size_t posts = digest->scoreboard.unlabelled;
    char *share = string_printf("%.1f%% of the posts", 100 * ratio(digest->flagged, posts));

    buffer_puts(page, "<dl class=\"row tiles\">\n");
    put_count_tile(page, "Flagged", digest->flagged, share);
    put_count_tile(page, "Posts", posts, "without a label");
    put_count_tile(page, "With a note", digest->noted, "empty, not Spanish or unreadable");
    buffer_puts(page, "</dl>\n");
    free(share);
    if (digest->columns.has_probability && posts > 0) {
        buffer_puts(page, "<div class=\"row\">");
        open_section(page, "Posts by probability", "Orange are flagged, blue passed.");
        chart_spread(page, &digest->spread);
        buffer_puts(page, "</section></div>\n");
    }
    buffer_puts(page, "<div class=\"row\">");
    put_posts(page, digest, &digest->queue, "To review", "most aggressive");
    buffer_puts(page, "</div>\n");
}

static void put_page(struct buffer *page, struct digest *digest, const char *title,
                     struct span gains)
{
    bool labelled = confusion_total(&digest->scoreboard.counts) > 0;
    bool explained = digest->post_columns.fields[POST_REASONS] != NO_COLUMN;

    put_head(page, span_of(title != NULL ? title : labelled ? "Evaluation" : "Review queue"));
    if (labelled)
        put_evaluation(page, digest);
    if (!labelled || digest->scoreboard.unlabelled > 0)
        put_queue(page, digest);
    if (gains.len > 0) {
        buffer_puts(page, "<div class=\"row\">");
        open_section(page, "Features that tell most", "Information gain, in bits.");
        buffer_put(page, gains);
        buffer_puts(page, "</section></div>\n");
    }
    buffer_printf(page, "<footer>%s A score is an aid to a person's judgement.</footer>\n</html>\n",
                  explained ? "Orange reasons push towards aggressive, blue ones away."
                            : "For the reasons behind each verdict, use svmpredict --explain.");
}

bool report_write(struct stream *in, const struct report_options *options, struct buffer *page,
                  struct error *err)
{
    size_t mistakes = options->top > 0 ? options->top : REPORT_MISTAKES;
    struct digest digest = {.false_alarms.limit = mistakes,
                            .misses.limit = mistakes,
                            .queue.limit = options->top > 0 ? options->top : REPORT_QUEUE};
    struct buffer gains = {0};
    bool ok = (options->infogain == NULL || chart_gains(&gains, options->infogain, err))
        && read_digest(&digest, in, options->prefix, err);

    if (ok)
        put_page(page, &digest, options->title, buffer_span(&gains));
    buffer_free(&gains);
    scoreboard_free(&digest.scoreboard);
    shortlist_free(&digest.false_alarms);
    shortlist_free(&digest.misses);
    shortlist_free(&digest.queue);
    return ok;
}
