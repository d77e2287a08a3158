/* Passing a stream on with columns added, and perhaps some dropped. */
#ifndef COMMON_FORMATS_STREAM_RELAY_H
#define COMMON_FORMATS_STREAM_RELAY_H

#include "common/bytes/output.h"
#include "common/formats/stream/stream.h"

struct relay {
    uint32_t *kept;
    size_t nkept;
};

/* Keeps the input's columns, less those that `drop` (which may be NULL) picks by name. At least
 * one must be kept. */
MUST_USE bool relay_choose(struct relay *relay, const struct stream *in,
                           bool (*drop)(struct span name), struct error *err);

/* Writes the kept columns, then `added`. A kept column with an added name becomes input.NAME. */
MUST_USE bool relay_put_header(const struct relay *relay, const struct stream *in,
                               const struct names *added, struct output *out, struct error *err);

/* Appends the kept cells of the current row. */
void relay_row(const struct relay *relay, const struct stream *in, struct buffer *out);

void relay_free(struct relay *relay);

#endif
