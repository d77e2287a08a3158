#include "common/tools/metrics/rival.h"

#define NO_ROW UINT32_MAX
#define CURE "compare two runs on the same rows"

struct rival_row {
    uint32_t next_with_id;
    bool aggressive;
    bool flagged;
};

/* The unpaired rows that share an id. */
struct queue {
    uint32_t first, last;
};

struct rival {
    const char *name;
    const struct stream *ours;
    uint32_t our_id; /* NO_COLUMN unless both streams have ids */
    struct names ids;
    struct queue *queues; /* one an id */
    size_t queues_capacity;
    struct rival_row *rows;
    size_t nrows, rows_capacity, npaired;
    struct paired_confusion pairs;
};

static void add_row(struct rival *rival, struct span id, const struct prediction *prediction)
{
    uint32_t known = rival->ids.count, number = names_add(&rival->ids, id);
    uint32_t row = (uint32_t)rival->nrows++;

    RESERVE(rival->rows, rival->rows_capacity, rival->nrows);
    RESERVE(rival->queues, rival->queues_capacity, (size_t)number + 1);
    rival->rows[row] =
        (struct rival_row){NO_ROW, prediction->label == LABEL_AGGRESSIVE, prediction->flagged};
    if (number == known)
        rival->queues[number].first = row;
    else
        rival->rows[rival->queues[number].last].next_with_id = row;
    rival->queues[number].last = row;
}

static bool read_rows(struct rival *rival, struct stream *in, const char *prefix, struct error *err)
{
    struct prediction_columns columns;
    struct prediction prediction;
    uint32_t id = stream_column(in, "id");

    if (!prediction_columns_find(&columns, in, prefix, err)
        || !stream_require(in, "label", &columns.label, err))
        return false;
    rival->name = in->name;
    rival->our_id = id != NO_COLUMN ? stream_column(rival->ours, "id") : NO_COLUMN;
    while (stream_next(in, err) && prediction_read(in, &columns, &prediction, err))
        if (prediction.label != LABEL_UNKNOWN)
            add_row(rival, rival->our_id != NO_COLUMN ? in->cells[id] : SPAN(""), &prediction);
    return !error_is_set(err);
}

struct rival *rival_load(const char *path, const char *prefix, const struct stream *ours,
                         struct error *err)
{
    struct rival *rival = allocate(1, sizeof *rival);
    struct stream *in = stream_open(path, NULL, err);

    rival->ours = ours;
    if (in == NULL || !read_rows(rival, in, prefix, err)) {
        rival_free(rival);
        rival = NULL;
    }
    stream_close(in);
    return rival;
}

bool rival_pair(struct rival *rival, const struct prediction *prediction, struct error *err)
{
    if (prediction->label == LABEL_UNKNOWN)
        return true;

    const struct stream *ours = rival->ours;
    struct span id = rival->our_id != NO_COLUMN ? ours->cells[rival->our_id] : SPAN("");
    uint32_t number = names_find(&rival->ids, id);

    if (number == NAME_MISSING || rival->queues[number].first == NO_ROW)
        return error_at(err, ours->name, ours->line_number,
                        "this row is missing from %s, or has no label there; " CURE, rival->name);

    const struct rival_row *row = &rival->rows[rival->queues[number].first];

    if (row->aggressive != (prediction->label == LABEL_AGGRESSIVE))
        return error_at(err, ours->name, ours->line_number,
                        "this row has the other label in %s; " CURE, rival->name);
    rival->queues[number].first = row->next_with_id;
    rival->pairs.rows[row->aggressive][prediction->flagged][row->flagged]++;
    rival->npaired++;
    return true;
}

bool rival_compare(const struct rival *rival, uint64_t seed, struct comparison *result,
                   struct error *err)
{
    if (rival->npaired < rival->nrows)
        return error_at(err, rival->name, 0, "%zu labelled rows, but %s has %zu; " CURE,
                        rival->nrows, rival->ours->name, rival->npaired);
    *result = bootstrap_compare(&rival->pairs, seed);
    return true;
}

void rival_free(struct rival *rival)
{
    if (rival == NULL)
        return;
    names_free(&rival->ids);
    free(rival->queues);
    free(rival->rows);
    free(rival);
}
