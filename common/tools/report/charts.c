#include "common/tools/report/charts.h"

#include <math.h>

#include "common/formats/stream/stream.h"

enum { CURVE_STEPS = 200, GAINS_SHOWN = 20 };

/* The plotting area, in SVG units; both axes run from 0 to 1 across it. */
enum { LEFT = 44, TOP = 8, WIDTH = 284, HEIGHT = 226 };

static double x_of(double x)
{
    return LEFT + x * WIDTH;
}

static double y_of(double y)
{
    return TOP + (1 - y) * HEIGHT;
}

static void put_line(struct page page, const char *class, double x1, double y1, double x2,
                     double y2)
{
    page_say(page, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>", class, x_of(x1), y_of(y1),
             x_of(x2), y_of(y2));
}

static void put_point(struct page page, double x, double y)
{
    page_say(page, "%.1f,%.1f ", x_of(x), y_of(y));
}

static void put_dot(struct page page, double x, double y, double radius)
{
    page_say(page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>", x_of(x), y_of(y), radius);
}

static void open_chart(struct page page, const char *x_name, const char *y_name)
{
    page_say(page,
             "<svg role=\"img\" aria-label=\"%s {against|frente a} %s\" viewBox=\"0 0 %.0f %.0f\">",
             y_name, x_name, x_of(1) + 16, y_of(0) + 36);
    for (int percent = 0; percent <= 100; percent += 25) {
        double at = percent / 100.0;

        put_line(page, "grid", 0, at, 1, at);
        put_line(page, "grid", at, 0, at, 1);
        page_say(page, "<text x=\"%.1f\" y=\"%.1f\">%d%%</text>", x_of(at), y_of(0) + 17, percent);
        page_say(page, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%d%%</text>", LEFT - 5,
                 y_of(at) + 4, percent);
    }
    page_say(page, "<text x=\"%.1f\" y=\"%.1f\">%s</text>", x_of(0.5), y_of(0) + 33, x_name);
    page_say(page, "<text transform=\"translate(9 %.1f) rotate(-90)\">%s</text>", y_of(0.5),
             y_name);
}

void chart_precision_recall(struct page page, const struct levels *levels, double precision,
                            double recall)
{
    double chance = ratio(levels->rows[1], levels->rows[0] + levels->rows[1]);
    struct sweep sweep = sweep_start(levels, 0);

    page_open_section(page, "{Precision and recall|Precisión y exhaustividad}",
                      "{The dot is these verdicts; dashes are chance.|El punto son estos "
                      "veredictos; los guiones, el azar.}");
    open_chart(page, "{recall|exhaustividad}", "{precision|precisión}");
    put_line(page, "guide", 0, chance, 1, chance);
    page_say(page, "<polyline class=\"curve\" points=\"");
    for (size_t last_step = SIZE_MAX; sweep_next(&sweep);) {
        size_t step = sweep.flagged[1] * CURVE_STEPS / levels->rows[1];

        if (step != last_step || sweep.unflagged_levels == 0) {
            struct operating_point point = sweep_point(&sweep);

            put_point(page, point.recall, point.precision);
        }
        last_step = step;
    }
    page_say(page, "\"/>");
    put_dot(page, recall, precision, 6);
    page_say(page, "</svg></section>\n");
}

void chart_calibration(struct page page, const struct levels *levels, bool binary)
{
    struct reliability reliability = curve_reliability(levels);
    const struct reliability_bin *bins = reliability.bins;
    double fullest = 0;

    page_open_section(
        page, "{Calibration|Calibración}",
        figure_of(
            "{Mean error|Error medio de} %.3f; {dashes are perfect|los guiones son lo ideal}.",
            reliability.error)
            .text);
    open_chart(page, "{probability given|probabilidad dada}",
               binary ? "{share that is positive|proporción de positivos}"
                      : "{share that is right|proporción de aciertos}");
    put_line(page, "guide", 0, 0, 1, 1);
    page_say(page, "<polyline class=\"curve\" points=\"");
    for (size_t i = 0; i < CALIBRATION_BINS; i++) {
        if (bins[i].rows > 0)
            put_point(page, bins[i].promised, bins[i].observed);
        fullest = fmax(fullest, bins[i].rows);
    }
    page_say(page, "\"/>");
    for (size_t i = 0; i < CALIBRATION_BINS; i++)
        if (bins[i].rows > 0)
            put_dot(page, bins[i].promised, bins[i].observed,
                    2.5 + 5 * sqrt(ratio(bins[i].rows, fullest)));
    page_say(page, "</svg></section>\n");
}

static bool put_gains(struct page page, struct stream *in, struct error *err)
{
    uint32_t features = stream_column(in, "feature"), gains = stream_column(in, "gain");
    double gain, best = 0;

    if (features == NO_COLUMN || gains == NO_COLUMN)
        return error_at(err, in->name, 1,
                        "no columns \"feature\" and \"gain\"; give --infogain what infogain wrote");
    page_say(page, "<div class=\"row\">");
    page_open_section(page, "{Features that tell most|Los rasgos que más informan}",
                      "{Information gain, in bits.|Ganancia de información, en bits.}");
    page_say(page, "<table class=\"gains\">");
    for (size_t row = 0; stream_next(in, err) && stream_number(in, gains, &gain, err); row++) {
        if (row >= GAINS_SHOWN)
            continue;
        best = fmax(best, gain);
        page_say(page, "<tr><th scope=\"row\">");
        page_put_name(page, in->cells[features]);
        page_say(page, "<td><progress value=\"%.3f\"></progress><td>%.4f\n",
                 ratio(fmax(gain, 0), best), gain);
    }
    page_say(page, "</table></section></div>\n");
    return !error_is_set(err);
}

bool chart_gains(struct page page, const char *path, struct error *err)
{
    struct stream *in = stream_open(path, NULL, err);
    bool ok = in != NULL && put_gains(page, in, err);

    stream_close(in);
    return ok;
}
