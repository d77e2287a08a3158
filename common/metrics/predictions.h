/* Reading what a predictor wrote, and adding it up against the labels. */
#ifndef COMMON_METRICS_PREDICTIONS_H
#define COMMON_METRICS_PREDICTIONS_H

#include "common/metrics/confusion.h"
#include "common/metrics/tally.h"
#include "common/stream/stream.h"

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
struct outcome {
    struct confusion counts;
    size_t unlabelled;
    struct tally ranks;
    struct levels levels; /* filled by outcome_finish */
};

void outcome_add(struct outcome *outcome, const struct prediction *prediction);
void outcome_finish(struct outcome *outcome);
void outcome_free(struct outcome *outcome);

static inline bool outcome_has_both_classes(const struct outcome *outcome)
{
    return outcome->levels.rows[0] > 0 && outcome->levels.rows[1] > 0;
}

#endif
