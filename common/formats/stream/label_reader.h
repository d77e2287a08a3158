/* From a stream's label columns to a task and its targets. What kind of head a column is shows only
 * once all its cells have been seen: binary if they are numbers from 0 to 1, else classes. */
#ifndef COMMON_FORMATS_STREAM_LABEL_READER_H
#define COMMON_FORMATS_STREAM_LABEL_READER_H

#include "common/formats/stream/verdict_reader.h"
#include "common/learning/core/examples.h"

struct label_column;

struct label_reader {
    const struct task *task; /* that the labels must fit; NULL if they decide it */
    struct label_column *columns;
    size_t ncolumns;
    size_t nrows, nunlabelled;

    struct verdict_reader teacher; /* has no heads if there is none */
    float *taught;                 /* [rows x outputs] */
    size_t taught_capacity;
};

/* `task` may be NULL. So may `teacher`, the prefix of a predictor whose probabilities stand in for
 * missing labels. The reader needs closing either way. */
MUST_USE bool label_reader_open(struct label_reader *reader, const struct stream *in,
                                const struct task *task, const char *teacher, struct error *err);

/* Keeps the current row's labels, if it has any. */
MUST_USE bool label_read_row(struct label_reader *reader, const struct stream *in, bool *labelled,
                             struct error *err);

/* Sets the task and the targets of examples made from the labelled rows. Refuses labels that
 * nothing can be learnt from. */
MUST_USE bool label_reader_finish(struct label_reader *reader, const struct stream *in,
                                  struct examples *examples, struct error *err);

/* Accepts a zeroed struct. */
void label_reader_close(struct label_reader *reader);

#endif
