/* From a post that has just been made to the lf.* and tok.* cells of the stream. */
#ifndef COMMON_FORMATS_STREAM_POST_WRITER_H
#define COMMON_FORMATS_STREAM_POST_WRITER_H

#include "common/language/maker.h"

/* Adds the names of the columns. */
void post_columns_add(struct names *columns, const struct extractor *extractor);

/* Appends a tab and a cell for each of them. */
void post_put_cells(struct buffer *out, const struct post_maker *maker);

#endif
