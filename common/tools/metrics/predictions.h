/* Reading what a predictor wrote, and adding it up against the labels. */
#ifndef COMMON_TOOLS_METRICS_PREDICTIONS_H
#define COMMON_TOOLS_METRICS_PREDICTIONS_H

#include "common/formats/stream/stream.h"
#include "common/tools/metrics/confusion.h"
#include "common/tools/metrics/histogram.h"

/* Any but `prediction` may be NO_COLUMN. */
struct prediction_columns {
    uint32_t label;
    uint32_t prediction;
    uint32_t rank; /* the probability or, without one, the score */
    bool has_probability;
};

struct prediction {
    enum label label;
    bool flagged;
    float rank;
};

/* The column of the predictor that was given this --prefix, or NO_COLUMN. */
uint32_t prediction_column(const struct stream *in, const char *prefix, const char *name);

MUST_USE bool prediction_columns_find(struct prediction_columns *columns, const struct stream *in,
                                      const char *prefix, struct error *err);

MUST_USE bool prediction_read(const struct stream *in, const struct prediction_columns *columns,
                              struct prediction *prediction, struct error *err);

/* A zeroed struct is empty and ready. */
struct scoreboard {
    struct confusion counts;
    size_t unlabelled;
    struct histogram ranks;
    struct levels levels; /* filled by scoreboard_finish */
};

void scoreboard_add(struct scoreboard *scoreboard, const struct prediction *prediction);
void scoreboard_finish(struct scoreboard *scoreboard);
void scoreboard_free(struct scoreboard *scoreboard);

static inline bool scoreboard_has_both_classes(const struct scoreboard *scoreboard)
{
    return scoreboard->levels.rows[0] > 0 && scoreboard->levels.rows[1] > 0;
}

#endif
