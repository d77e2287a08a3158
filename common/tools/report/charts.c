#include "common/tools/report/charts.h"

#include <math.h>

#include "common/tools/report/html.h"

enum { CURVE_STEPS = 200, GAINS_SHOWN = 20, GAIN_NAME_BYTES = 120 };

/* The plotting area, in SVG units; both axes run from 0 to 1 across it. */
struct frame {
    double left, top, width, height;
};

static const struct frame SQUARE = {44, 8, 284, 226};
static const struct frame STRIP = {16, 16, 1100, 90};

static double x_of(const struct frame *frame, double x)
{
    return frame->left + x * frame->width;
}

static double y_of(const struct frame *frame, double y)
{
    return frame->top + (1 - y) * frame->height;
}

static void put_line(struct buffer *page, const struct frame *frame, const char *class, double x1,
                     double y1, double x2, double y2)
{
    buffer_printf(page, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>", class, x_of(frame, x1),
                  y_of(frame, y1), x_of(frame, x2), y_of(frame, y2));
}

static void put_point(struct buffer *page, double x, double y)
{
    buffer_printf(page, "%.1f,%.1f ", x_of(&SQUARE, x), y_of(&SQUARE, y));
}

static void put_dot(struct buffer *page, double x, double y, double radius)
{
    buffer_printf(page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>", x_of(&SQUARE, x),
                  y_of(&SQUARE, y), radius);
}

static void open_chart(struct buffer *page, const struct frame *frame, const char *title,
                       const char *x_name)
{
    double floor = y_of(frame, 0);

    buffer_printf(page, "<svg%s role=\"img\" aria-label=\"%s\" viewBox=\"0 0 %.0f %.0f\">",
                  frame == &STRIP ? " class=\"wide\"" : "", title, x_of(frame, 1) + 16, floor + 36);
    for (int percent = 0; percent <= 100; percent += 25)
        buffer_printf(page, "<text x=\"%.1f\" y=\"%.1f\">%d%%</text>", x_of(frame, percent / 100.0),
                      floor + 17, percent);
    buffer_printf(page, "<text x=\"%.1f\" y=\"%.1f\">%s</text>", x_of(frame, 0.5), floor + 33,
                  x_name);
}

static void put_grid(struct buffer *page, const char *y_name)
{
    for (int percent = 0; percent <= 100; percent += 25) {
        double at = percent / 100.0;

        put_line(page, &SQUARE, "grid", 0, at, 1, at);
        put_line(page, &SQUARE, "grid", at, 0, at, 1);
        buffer_printf(page, "<text x=\"%.1f\" y=\"%.1f\" style=\"text-anchor:end\">%d%%</text>",
                      SQUARE.left - 5, y_of(&SQUARE, at) + 4, percent);
    }
    buffer_printf(page, "<text transform=\"translate(9 %.1f) rotate(-90)\">%s</text>",
                  y_of(&SQUARE, 0.5), y_name);
}

static void put_cell(struct buffer *page, const char *class, size_t count, const char *name)
{
    buffer_printf(page, "<td class=\"%s\">", class);
    html_put_count(page, count);
    buffer_printf(page, "<small>%s</small>", name);
}

static void put_class(struct buffer *page, const char *name, double precision, double recall,
                      double f1)
{
    buffer_printf(page, "<tr><th scope=\"row\">%s<td>%.3f<td>%.3f<td>%.3f", name, precision, recall,
                  f1);
}

void chart_confusion(struct buffer *page, const struct confusion *counts)
{
    buffer_puts(page,
                "<table class=\"matrix\"><tr><th><th>flagged<th>passed"
                "<tr><th scope=\"row\">aggressive");
    put_cell(page, "caught", counts->rows[1][1], "caught");
    put_cell(page, "wrong", counts->rows[1][0], "missed");
    buffer_puts(page, "<tr><th scope=\"row\">harmless");
    put_cell(page, "wrong", counts->rows[0][1], "false alarms");
    put_cell(page, "passed", counts->rows[0][0], "let through");
    buffer_puts(page, "</table>\n<table class=\"classes\"><tr><th><th>precision<th>recall<th>F1");
    for (int class = 1; class >= 0; class --)
        put_class(page, class ? "aggressive" : "harmless", confusion_precision(counts, class),
                  confusion_recall(counts, class), confusion_f1(counts, class));
    put_class(page, "macro", confusion_macro(counts, confusion_precision),
              confusion_macro(counts, confusion_recall), confusion_macro(counts, confusion_f1));
    buffer_puts(page, "</table>");
}

void chart_precision_recall(struct buffer *page, const struct scoreboard *scoreboard)
{
    const struct confusion *counts = &scoreboard->counts;
    double chance = ratio(confusion_labelled(counts, true), confusion_total(counts));
    struct sweep sweep = sweep_start(&scoreboard->levels, 0);

    open_chart(page, &SQUARE, "Precision against recall", "recall");
    put_grid(page, "precision");
    put_line(page, &SQUARE, "guide", 0, chance, 1, chance);
    buffer_puts(page, "<polyline class=\"curve\" points=\"");
    for (size_t last_step = SIZE_MAX; sweep_next(&sweep);) {
        size_t step = sweep.flagged[1] * CURVE_STEPS / scoreboard->levels.rows[1];

        if (step != last_step || sweep.unflagged_levels == 0) {
            struct operating_point point = sweep_point(&sweep);

            put_point(page, point.recall, point.precision);
        }
        last_step = step;
    }
    buffer_puts(page, "\"/>");
    put_dot(page, confusion_recall(counts, true), confusion_precision(counts, true), 6);
    buffer_puts(page, "</svg>");
}

void chart_calibration(struct buffer *page, const struct reliability *reliability)
{
    const struct reliability_bin *bins = reliability->bins;
    double fullest = 0;

    open_chart(page, &SQUARE, "Share aggressive against probability", "probability given");
    put_grid(page, "share aggressive");
    put_line(page, &SQUARE, "guide", 0, 0, 1, 1);
    buffer_puts(page, "<polyline class=\"curve\" points=\"");
    for (size_t i = 0; i < CALIBRATION_BINS; i++) {
        if (bins[i].rows > 0)
            put_point(page, bins[i].promised, bins[i].observed);
        fullest = fmax(fullest, bins[i].rows);
    }
    buffer_puts(page, "\"/>");
    for (size_t i = 0; i < CALIBRATION_BINS; i++)
        if (bins[i].rows > 0)
            put_dot(page, bins[i].promised, bins[i].observed,
                    2.5 + 5 * sqrt(ratio(bins[i].rows, fullest)));
    buffer_puts(page, "</svg>");
}

static void put_block(struct buffer *page, size_t bin, double from, double to, bool flagged)
{
    buffer_printf(page, "<rect%s x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
                  flagged ? " class=\"hot\"" : "", x_of(&STRIP, (double)bin / SPREAD_BINS) + 2,
                  y_of(&STRIP, to), STRIP.width / SPREAD_BINS - 4, (to - from) * STRIP.height);
}

void chart_spread(struct buffer *page, const struct spread *spread)
{
    double fullest = 0;

    for (size_t i = 0; i < SPREAD_BINS; i++)
        fullest = fmax(fullest, spread->posts[i][0] + spread->posts[i][1]);
    open_chart(page, &STRIP, "Posts by probability", "probability of being aggressive");
    put_line(page, &STRIP, "grid", 0, 0, 1, 0);
    for (size_t i = 0; i < SPREAD_BINS; i++) {
        size_t posts = spread->posts[i][0] + spread->posts[i][1];
        double passed = ratio(spread->posts[i][0], fullest), all = ratio(posts, fullest);

        if (posts == 0)
            continue;
        put_block(page, i, 0, passed, false);
        put_block(page, i, passed, all, true);
        buffer_printf(page, "<text x=\"%.1f\" y=\"%.1f\">",
                      x_of(&STRIP, ((double)i + 0.5) / SPREAD_BINS), y_of(&STRIP, all) - 4);
        html_put_count(page, posts);
        buffer_puts(page, "</text>");
    }
    buffer_puts(page, "</svg>");
}

static bool put_gains(struct buffer *page, struct stream *in, struct error *err)
{
    uint32_t features = stream_column(in, "feature"), gains = stream_column(in, "gain");
    double gain, best = 0;

    if (features == NO_COLUMN || gains == NO_COLUMN)
        return error_at(err, in->name, 1,
                        "no columns \"feature\" and \"gain\"; give --infogain what infogain wrote");
    buffer_puts(page, "<table class=\"gains\">");
    for (size_t row = 0; stream_next(in, err) && stream_number(in, gains, &gain, err); row++) {
        if (row >= GAINS_SHOWN)
            continue;
        best = fmax(best, gain);
        buffer_puts(page, "<tr><th scope=\"row\">");
        html_put_clipped(page, in->cells[features], GAIN_NAME_BYTES);
        buffer_printf(page, "<td><div style=\"width:%.1f%%\"></div><td>%.4f\n",
                      100 * ratio(fmax(gain, 0), best), gain);
    }
    buffer_puts(page, "</table>");
    return !error_is_set(err);
}

bool chart_gains(struct buffer *page, const char *path, struct error *err)
{
    struct stream *in = stream_open(path, NULL, err);
    bool ok = in != NULL && put_gains(page, in, err);

    stream_close(in);
    return ok;
}
