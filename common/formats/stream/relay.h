/* Passing a stream on with columns added, and perhaps some dropped:
 *
 *     relay_header(&relay, in, &added, drop, out, err);
 *     while (stream_next(in, err)) {
 *         relay_row(&relay, in, &out->pending);
 *         ... for each added column, a tab and the cell ...
 *         output_end_row(out, err);
 *     } */
#ifndef COMMON_FORMATS_STREAM_RELAY_H
#define COMMON_FORMATS_STREAM_RELAY_H

#include "common/bytes/output.h"
#include "common/formats/stream/stream.h"

struct relay {
    uint32_t *kept;
    size_t nkept;
};

/* Writes the header: the input's columns, less those that `drop` (which may be NULL) picks by
 * name, then `added`. An input column with an added name becomes input.NAME. At least one
 * column must be kept. With `out` NULL, the columns are chosen but no header is written. */
MUST_USE bool relay_header(struct relay *relay, const struct stream *in, const struct names *added,
                           bool (*drop)(struct span name), struct output *out, struct error *err);

/* Appends the kept cells of the current row. */
void relay_row(const struct relay *relay, const struct stream *in, struct buffer *out);

void relay_free(struct relay *relay);

#endif
