/* The column in which umustats --rules tells predictors what must be flagged: "0-12:insult". */
#ifndef COMMON_FORMATS_STREAM_RULINGS_H
#define COMMON_FORMATS_STREAM_RULINGS_H

#include "common/formats/stream/stream.h"
#include "common/language/post.h"

#define RULINGS_COLUMN "tok.rules"

/* Appends a tab and the cell. */
void rulings_put_cell(struct buffer *out, const struct post *post);

struct rulings_reader {
    uint32_t column; /* or NO_COLUMN */
    struct ruling *items;
    size_t capacity;
};

/* Gives the post the current row's rulings, which are valid until the next call. Their places are
 * in order, but a stream may have been edited: check them against the raw text. */
MUST_USE bool rulings_read(struct rulings_reader *reader, const struct stream *in,
                           struct post *post, struct error *err);

#endif
