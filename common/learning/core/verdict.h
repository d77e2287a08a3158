/* What every predictor writes: the input's columns, less the features, then prediction,
 * probability, score and note, then any of its own.
 *
 *     verdicts_open(&verdicts, in, &options, NULL, out, err);
 *     while (stream_next(in, err)) {
 *         verdicts_put_current(&verdicts, in, &calibration, score);
 *         ... for each column of its own, a tab and the cell ...
 *         output_end_row(out, err);
 *     }
 *
 * A predictor that answers later, in batches or after cross-validation, calls verdicts_hold on
 * each row as it passes, and verdicts_put_held once it has the score. */
#ifndef COMMON_LEARNING_CORE_VERDICT_H
#define COMMON_LEARNING_CORE_VERDICT_H

#include "common/formats/stream/relay.h"
#include "common/learning/core/calibration.h"

struct verdict_options {
    const char *prefix;
    double threshold; /* negative: the model's own */
    bool keep_features;
    bool no_header;
};

#define VERDICT_DEFAULTS                                                                           \
    {                                                                                              \
        .prefix = "", .threshold = -1                                                              \
    }

/* Entries for a program's table of options, given its struct verdict_options. */
/* clang-format off */
#define VERDICT_OPTION_SPECS(options)                                                              \
    {"threshold", "P", "flag from this probability up (default: chosen in training)",              \
     .real = &(options).threshold, .min = 0, .max = 1},                                            \
    {"prefix", "TEXT", "put TEXT before the names of the added columns",                           \
     .text = &(options).prefix},                                                                   \
    {"keep-features", NULL, "pass on the lf.*, tok.* and emb.* columns",                           \
     .flag = &(options).keep_features},                                                            \
    {"no-header", NULL, "leave out the header row", .flag = &(options).no_header}
/* clang-format on */

enum { SCORE_DECIMALS = 6 };

struct verdict {
    bool aggressive;
    double probability;
    const char *note;
};

struct held_row;

struct verdicts {
    struct output *out;
    double threshold;
    struct relay relay;
    uint32_t note_column, foreign_column, text_column;

    struct held_row *held;
    size_t nheld, held_capacity;
    struct buffer held_cells;
};

/* Writes the header. `own` is NULL, or the names of further columns with a NULL after them:
 * cross-validation adds "fold", counted from 1. */
MUST_USE bool verdicts_open(struct verdicts *verdicts, const struct stream *in,
                            const struct verdict_options *options, const char *const *own,
                            struct output *out, struct error *err);

/* The current row's verdict, for a predictor that shows it in a way of its own. */
struct verdict verdicts_decide(const struct verdicts *verdicts, const struct stream *in,
                               const struct calibration *calibration, double score);

/* Appends the current row and its verdict to the output, without ending the row. */
void verdicts_put_current(struct verdicts *verdicts, const struct stream *in,
                          const struct calibration *calibration, double score);

/* Keeps the current row. Held rows are numbered from 0. */
void verdicts_hold(struct verdicts *verdicts, const struct stream *in);

void verdicts_put_held(struct verdicts *verdicts, size_t row, const struct calibration *calibration,
                       double score);

/* Forgets the held rows. */
void verdicts_release(struct verdicts *verdicts);

/* Accepts a zeroed struct, and one that failed to open. */
void verdicts_free(struct verdicts *verdicts);

#endif
