#include "common/tools/metrics/ranking.h"

#include <fnmatch.h>
#include <math.h>

#include "common/base/notice.h"
#include "common/base/parallel.h"
#include "common/base/utf8.h"
#include "common/tools/metrics/gain.h"

struct census {
    struct ranking *ranking;
    bool *wanted;                 /* one a column */
    struct histogram *histograms; /* likewise */
    size_t rows[2];
    double *table;
};

static bool choose_columns(struct census *census, const struct stream *in, char *const *patterns,
                           size_t npatterns, struct error *err)
{
    struct ranking *ranking = census->ranking;

    for (size_t i = 0; i < npatterns; i++) {
        bool matched = false;

        for (uint32_t column = 0; column < in->columns.count; column++)
            if (fnmatch(patterns[i], names_get(&in->columns, column).data, 0) == 0)
                matched = census->wanted[column] = true;
        if (!matched)
            return error_at(err, in->name, 1, "no column matches \"%s\"; check the header",
                            patterns[i]);
    }
    for (uint32_t column = 0; column < in->columns.count; column++) {
        struct span name = names_get(&in->columns, column);

        census->wanted[column] |= npatterns == 0 && column_is_feature(name);
        if (census->wanted[column])
            ranking->items[ranking->count++] = (struct ranked_feature){name, column, 0};
    }
    return ranking->count > 0
        || error_at(err, in->name, 1,
                    "no lf.* or emb.* column to rank; pipe the stream through umustats, "
                    "or name columns of your own with --select");
}

static bool count_row(struct census *census, const struct stream *in, enum label label,
                      struct error *err)
{
    if (label == LABEL_UNKNOWN) {
        census->ranking->unlabelled++;
        return true;
    }
    census->rows[label]++;
    for (size_t i = 0; i < in->nnonzero; i++) {
        uint32_t column = in->nonzero[i];
        double value;

        if (!census->wanted[column])
            continue;
        if (!stream_number(in, column, &value, err))
            return false;
        histogram_add(&census->histograms[column], (float)value, label == LABEL_AGGRESSIVE);
    }
    return true;
}

static bool count_rows(struct census *census, struct stream *in, uint32_t labels, struct error *err)
{
    enum label label;

    while (stream_next(in, err) && stream_label(in, labels, &label, err)
           && count_row(census, in, label, err))
        notice_rows(in->line_number - 1);
    return !error_is_set(err)
        && ((census->rows[0] > 0 && census->rows[1] > 0)
            || error_at(err, in->name, in->line_number,
                        "%zu aggressive and %zu harmless rows; ranking needs some of each",
                        census->rows[1], census->rows[0]));
}

static void measure_feature(void *context, size_t i)
{
    struct census *census = context;
    struct ranked_feature *feature = &census->ranking->items[i];
    struct levels levels = histogram_levels(&census->histograms[feature->column], census->rows);

    feature->gain = information_gain(&levels, census->table);
    free(levels.items);
}

static int best_first(const void *left, const void *right)
{
    const struct ranked_feature *a = left, *b = right;

    return a->gain != b->gain ? (a->gain < b->gain ? 1 : -1) : (int)a->column - (int)b->column;
}

bool ranking_make(struct ranking *ranking, struct stream *in, char *const *patterns,
                  size_t npatterns, struct error *err)
{
    uint32_t ncolumns = in->columns.count, labels;
    struct census census = {.ranking = ranking,
                            .wanted = allocate(ncolumns, sizeof *census.wanted),
                            .histograms = allocate(ncolumns, sizeof *census.histograms)};

    *ranking = (struct ranking){.items = allocate(ncolumns, sizeof *ranking->items)};

    bool ok = stream_require(in, "label", &labels, err)
        && choose_columns(&census, in, patterns, npatterns, err)
        && count_rows(&census, in, labels, err);

    if (ok) {
        census.table = gain_table(census.rows[0] + census.rows[1]);
        parallel_for(ranking->count, 0, measure_feature, &census);
        qsort(ranking->items, ranking->count, sizeof *ranking->items, best_first);
    }
    for (uint32_t column = 0; column < ncolumns; column++)
        histogram_free(&census.histograms[column]);
    free(census.histograms);
    free(census.wanted);
    free(census.table);
    return ok;
}

static size_t count_shown(const struct ranking *ranking, size_t top)
{
    return top > 0 && top < ranking->count ? top : ranking->count;
}

void ranking_put_table(const struct ranking *ranking, size_t top, struct buffer *out)
{
    buffer_puts(out, "feature\tgain\n");
    for (size_t i = 0; i < count_shown(ranking, top); i++)
        buffer_printf(out, "%s\t%.6f\n", ranking->items[i].name.data, ranking->items[i].gain);
}

static void put_bar(struct buffer *out, double cells)
{
    static const char *const partial[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    long eighths = lround(cells * 8);

    for (; eighths >= 8; eighths -= 8)
        buffer_puts(out, "█");
    buffer_puts(out, partial[eighths]);
}

void ranking_put_chart(const struct ranking *ranking, size_t top, size_t width, struct buffer *out)
{
    enum { NUMBER_WIDTH = sizeof "  0.0000  " - 1, SHORTEST_BAR = 10 };
    size_t shown = count_shown(ranking, top), name_width = 0;

    for (size_t i = 0; i < shown; i++)
        if (utf8_length(ranking->items[i].name) > name_width)
            name_width = utf8_length(ranking->items[i].name);

    double longest_bar = fmax(SHORTEST_BAR, (double)width - (double)name_width - NUMBER_WIDTH - 1);

    for (size_t i = 0; i < shown; i++) {
        const struct ranked_feature *feature = &ranking->items[i];

        utf8_put_printable(out, feature->name);
        buffer_printf(out, "%*s  %.4f  ", (int)(name_width - utf8_length(feature->name)), "",
                      feature->gain);
        put_bar(out, feature->gain > 0 ? longest_bar * feature->gain / ranking->items[0].gain : 0);
        buffer_putc(out, '\n');
    }
    if (shown < ranking->count)
        buffer_printf(out, "and %zu more: --top 0 shows all\n", ranking->count - shown);
}
