/* From the columns that a predictor wrote back to a result. */
#ifndef COMMON_FORMATS_STREAM_VERDICT_READER_H
#define COMMON_FORMATS_STREAM_VERDICT_READER_H

#include "common/formats/stream/stream.h"
#include "common/learning/core/result.h"
#include "common/learning/core/task.h"

struct verdict_reader {
    struct task task;     /* as the columns' names show it */
    struct result result; /* without scores or explanations */
    bool has_verdict;     /* false if the row's cells are empty */

    const char *needed;
    uint32_t *probability_columns; /* by output */
    uint32_t *prediction_columns;  /* by head; may be NO_COLUMN, and then the likeliest is chosen */
    uint32_t note_column;          /* may be NO_COLUMN */
    double *probabilities;
    uint32_t *choices;
};

/* Fails if no predictor wrote with that prefix. The reader needs closing either way. */
MUST_USE bool verdict_reader_open(struct verdict_reader *reader, const struct stream *in,
                                  struct span prefix, struct error *err);

/* The same for the heads that have the column `needed`, and false if there is none. With
 * "prediction", a head may lack its probability, whose column is then NO_COLUMN and its value 0. */
MUST_USE bool verdict_reader_find(struct verdict_reader *reader, const struct stream *in,
                                  struct span prefix, const char *needed);

/* Fills the reader's result from the current row. */
MUST_USE bool verdict_read_row(struct verdict_reader *reader, const struct stream *in,
                               struct error *err);

/* Fills only the note, and has_verdict. */
void verdict_read_note(struct verdict_reader *reader, const struct stream *in);

/* Accepts a zeroed struct. */
void verdict_reader_close(struct verdict_reader *reader);

/* Takes the next reason from the unescaped text of a reasons cell, skipping "(rest)". */
bool reason_take(struct span *text, struct reason *reason);

#endif
