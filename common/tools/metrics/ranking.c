#include "common/tools/metrics/ranking.h"

#include <math.h>

#include "common/base/notice.h"
#include "common/base/parallel.h"
#include "common/base/utf8.h"
#include "common/tools/metrics/gain.h"

/* One label column. */
struct target {
    uint32_t column;
    struct names classes;
    struct labelling labelling;
    size_t capacity;
    bool varies; /* it has rows of more than one class */
};

struct census {
    struct ranking *ranking;
    bool *wanted;                 /* one a column */
    struct histogram *histograms; /* likewise */
    struct target *targets;
    size_t ntargets, nrows;
    double *table;
};

static bool choose_columns(struct census *census, const struct stream *in,
                           const struct selection *selection, struct error *err)
{
    struct ranking *ranking = census->ranking;

    if (!selection_mark(selection, &in->columns, census->wanted, err))
        return false;
    for (uint32_t column = 0; column < in->columns.count; column++) {
        struct span name = names_get(&in->columns, column);

        census->wanted[column] &= selection->select.count > 0 || column_is_feature(name);
        if (census->wanted[column])
            ranking->items[ranking->count++] =
                (struct ranked_feature){.name = name, .column = column};
    }
    return ranking->count > 0
        || error_at(err, in->name, 1,
                    "no lf.* or emb.* column to rank; pipe the stream through umustats, "
                    "or name columns of your own with --select");
}

static void find_targets(struct census *census, const struct stream *in)
{
    const struct names *suffixes = &census->ranking->suffixes;

    census->ntargets = suffixes->count;
    census->targets = allocate(suffixes->count, sizeof *census->targets);
    for (uint32_t i = 0; i < suffixes->count; i++)
        census->targets[i].column = column_of_parts(in, "", "label", names_get(suffixes, i).data);
}

/* Returns whether the row has any label. */
static bool read_labels(struct census *census, const struct stream *in)
{
    bool any = false;

    for (struct target *target = census->targets; target < census->targets + census->ntargets;
         target++) {
        struct span cell = in->cells[target->column];

        RESERVE(target->labelling.class_of_row, target->capacity, census->nrows + 1);
        target->labelling.class_of_row[census->nrows] = classes_add(&target->classes, cell);
        any |= cell.len > 0;
    }
    return any;
}

static bool count_row(struct census *census, const struct stream *in, struct error *err)
{
    if (!read_labels(census, in)) {
        census->ranking->unlabelled++;
        return true;
    }
    for (size_t i = 0; i < in->nnonzero; i++) {
        uint32_t column = in->nonzero[i];
        double value;

        if (!census->wanted[column])
            continue;
        if (!stream_number(in, column, &value, err))
            return false;
        histogram_add(&census->histograms[column], (float)value, (uint32_t)census->nrows);
    }
    census->nrows++;
    return true;
}

static void settle_target(struct target *target, size_t nrows)
{
    struct labelling *labelling = &target->labelling;
    uint32_t *numbers = classes_settle(&target->classes, classes_are_binary(&target->classes));
    size_t npresent = 0;

    labelling->nclasses = target->classes.count;
    labelling->rows = allocate(labelling->nclasses, sizeof *labelling->rows);
    for (size_t row = 0; row < nrows; row++) {
        uint32_t number = class_renumbered(numbers, labelling->class_of_row[row]);

        labelling->class_of_row[row] = number;
        if (number != NO_CLASS)
            npresent += labelling->rows[number]++ == 0;
    }
    target->varies = npresent > 1;
    free(numbers);
}

static bool count_rows(struct census *census, struct stream *in, struct error *err)
{
    bool any_varies = false;

    while (stream_next(in, err) && count_row(census, in, err))
        notice_rows(in->line_number - 1);
    for (uint32_t i = 0; !error_is_set(err) && i < census->ntargets; i++) {
        struct target *target = &census->targets[i];

        settle_target(target, census->nrows);
        any_varies |= target->varies;
        if (!classes_are_few(&target->classes, in, names_get(&census->ranking->suffixes, i).data,
                             err))
            return false;
    }
    return !error_is_set(err)
        && (any_varies
            || error_at(err, in->name, in->line_number,
                        "the %zu labelled rows are all of one class; ranking needs some of each",
                        census->nrows));
}

static void measure_feature(void *context, size_t i)
{
    struct census *census = context;
    struct ranking *ranking = census->ranking;
    struct ranked_feature *feature = &ranking->items[i];
    struct histogram *values = &census->histograms[feature->column];
    double *gains = &ranking->gains[i * census->ntargets], sum = 0;

    histogram_sort(values);
    for (size_t target = 0; target < census->ntargets; target++) {
        gains[target] = information_gain(values, &census->targets[target].labelling, census->table);
        sum += gains[target];
    }
    histogram_free(values);
    feature->gains = gains;
    feature->gain =
        names_get(&ranking->suffixes, 0).len == 0 ? gains[0] : sum / (double)census->ntargets;
}

static int best_first(const void *left, const void *right)
{
    const struct ranked_feature *a = left, *b = right;

    return a->gain != b->gain ? (a->gain < b->gain ? 1 : -1) : (int)a->column - (int)b->column;
}

static void census_free(struct census *census, size_t ncolumns)
{
    for (size_t column = 0; column < ncolumns; column++)
        histogram_free(&census->histograms[column]);
    for (size_t i = 0; i < census->ntargets; i++) {
        names_free(&census->targets[i].classes);
        free(census->targets[i].labelling.class_of_row);
        free(census->targets[i].labelling.rows);
    }
    free(census->targets);
    free(census->histograms);
    free(census->wanted);
    free(census->table);
}

bool ranking_make(struct ranking *ranking, struct stream *in, const struct selection *selection,
                  const char *label, struct error *err)
{
    uint32_t ncolumns = in->columns.count;
    struct census census = {.ranking = ranking,
                            .wanted = allocate(ncolumns, sizeof *census.wanted),
                            .histograms = allocate(ncolumns, sizeof *census.histograms)};

    *ranking = (struct ranking){.items = allocate(ncolumns, sizeof *ranking->items)};

    bool ok = label_suffixes(in, label, &ranking->suffixes, err)
        && choose_columns(&census, in, selection, err);

    if (ok) {
        find_targets(&census, in);
        ok = count_rows(&census, in, err);
    }
    if (ok) {
        census.table = gain_table(census.nrows);
        ranking->gains = allocate(ranking->count * census.ntargets, sizeof *ranking->gains);
        parallel_for(ranking->count, 0, measure_feature, &census);
        qsort(ranking->items, ranking->count, sizeof *ranking->items, best_first);
    }
    census_free(&census, ncolumns);
    return ok;
}

void ranking_free(struct ranking *ranking)
{
    free(ranking->items);
    free(ranking->gains);
    names_free(&ranking->suffixes);
}

static size_t count_shown(const struct ranking *ranking, size_t top)
{
    return top > 0 && top < ranking->count ? top : ranking->count;
}

void ranking_put_table(const struct ranking *ranking, size_t top, struct buffer *out)
{
    const struct names *suffixes = &ranking->suffixes;
    /* `gain` already speaks of the plain label, or of the only one. */
    uint32_t first = suffixes->count == 1 || names_get(suffixes, 0).len == 0;

    buffer_puts(out, "feature\tgain");
    for (uint32_t label = first; label < suffixes->count; label++)
        buffer_printf(out, "\tgain%s", names_get(suffixes, label).data);
    buffer_putc(out, '\n');
    for (size_t i = 0; i < count_shown(ranking, top); i++) {
        buffer_printf(out, "%s\t%.6f", ranking->items[i].name.data, ranking->items[i].gain);
        for (uint32_t label = first; label < suffixes->count; label++)
            buffer_printf(out, "\t%.6f", ranking->items[i].gains[label]);
        buffer_putc(out, '\n');
    }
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
