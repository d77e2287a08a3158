/* Reads the stream that passes between our filters: see bronca-stream(5).
 *
 *     while (stream_next(in, err))
 *         use(in->cells[column]);
 *     return !error_is_set(err); */
#ifndef COMMON_FORMATS_STREAM_STREAM_H
#define COMMON_FORMATS_STREAM_STREAM_H

#include "common/base/error.h"
#include "common/base/names.h"
#include "common/base/number.h"
#include "common/bytes/source.h"

#define NO_COLUMN NAME_MISSING

enum {
    STREAM_MAX_COLUMNS = 65536,
    STREAM_MAX_LINE = 256 * 1024 * 1024,
};

struct stream {
    const char *name;
    size_t line_number;
    struct names columns; /* as the header has them, still escaped */

    /* The current row, valid until the next call of stream_next.
     * SOURCE_SLACK bytes after any cell may be loaded. */
    struct span line;   /* without its line end */
    struct span *cells; /* one a column, still escaped */
    uint32_t *nonzero;  /* in order, the columns whose cell is not "0": most features are */
    size_t nnonzero;

    struct source source;
    bool is_twin;
    size_t searched; /* unread bytes known to hold no line end */
};

/* Reads the header. path NULL or "-" is standard input; `tied`, which may be NULL, is flushed
 * whenever a read would block. Returns NULL if there is no sound header. */
struct stream *stream_open(const char *path, struct output *tied, struct error *err);

/* Accepts NULL. */
void stream_close(struct stream *in);

/* A stream with this header and no rows yet. The name is borrowed. NULL as for stream_open. */
struct stream *stream_of_header(const char *name, struct span header, struct error *err);

/* A second reader of a stream's columns, for another thread. Close it before the original. */
struct stream *stream_twin(const struct stream *in);

/* Gives a twin some whole lines to read, which it borrows. SOURCE_SLACK bytes must follow them. */
void stream_give(struct stream *twin, struct span lines, size_t lines_before);

/* Takes all the whole lines that have arrived, waiting for one at least. They are valid until the
 * next call, and the caller adds them to line_number. False as for stream_next. */
MUST_USE bool stream_next_lines(struct stream *in, struct span *lines, struct error *err);

/* Moves to the next row. False at the end, and on failure, which sets err. */
MUST_USE bool stream_next(struct stream *in, struct error *err);

/* A column's number, or NO_COLUMN. */
uint32_t stream_column(const struct stream *in, const char *name);

/* The same for a column that must be there; the message names the filter that writes it. */
MUST_USE bool stream_require(const struct stream *in, const char *name, uint32_t *column,
                             struct error *err);

/* A cell's text, unescaped (into scratch, if need be) and checked to be UTF-8. */
MUST_USE bool stream_text(const struct stream *in, uint32_t column, struct buffer *scratch,
                          struct span *text, struct error *err);

void stream_refuse_number(const struct stream *in, uint32_t column, struct error *err);

/* A cell that must be a finite number. */
MUST_USE static inline bool stream_number(const struct stream *in, uint32_t column, double *value,
                                          struct error *err)
{
    if (parse_padded_number(in->cells[column], value))
        return true;
    stream_refuse_number(in, column, err);
    return false;
}

/* A label that has no other words becomes 1 and 0. */
#define YES_WORDS "true,verdadero,sí,yes"
#define NO_WORDS "false,falso,no"

static inline bool column_is_label(struct span name)
{
    return span_is(name, "label") || (span_starts(name, "label.") && !span_is(name, "label."));
}

/* The columns that learners read as numbers: lf.* and emb.*. */
static inline bool column_is_feature(struct span name)
{
    return span_starts(name, "lf.") || span_starts(name, "emb.");
}

static inline bool column_is_for_learners(struct span name)
{
    return column_is_feature(name) || span_starts(name, "tok.") || span_starts(name, "umustats.");
}

#endif
