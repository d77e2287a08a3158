/* The feature columns (lf.* and emb.*) that a learner reads, found in a stream by name. */
#ifndef COMMON_FORMATS_STREAM_COLUMNS_H
#define COMMON_FORMATS_STREAM_COLUMNS_H

#include "common/formats/stream/stream.h"
#include "common/language/post.h"

_Static_assert(STREAM_MAX_COLUMNS - 1 <= UINT16_MAX, "a feature's number takes 16 bits");

struct feature_columns {
    size_t count;
    uint32_t *feature_of; /* for each column of the stream; NAME_MISSING if it is not wanted */
    bool in_order;        /* the stream has the features in the order of their numbers */
    uint32_t *wanted;
    uint16_t *numbers;
    float *values;
};

/* Adds to names every feature column of the stream. */
void feature_names_from(const struct stream *in, struct names *names);

/* Refuses a stream that lacks one of the names, or was embedded with other vectors. */
MUST_USE bool feature_columns_bind(struct feature_columns *columns, const struct names *names,
                                   const struct stream *in, struct error *err);

/* The current row's features, by rising number whatever the order of the columns, so that sums
 * over them round alike. Valid until the next call. */
MUST_USE bool feature_columns_read(struct feature_columns *columns, const struct stream *in,
                                   struct feature_row *row, struct error *err);

/* Accepts a zeroed struct, and one that failed to bind. */
void feature_columns_free(struct feature_columns *columns);

#endif
