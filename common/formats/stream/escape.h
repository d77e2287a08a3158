/* Text inside a cell: tab, newline, carriage return and backslash are \t, \n, \r and \\. */
#ifndef COMMON_FORMATS_STREAM_ESCAPE_H
#define COMMON_FORMATS_STREAM_ESCAPE_H

#include "common/base/buffer.h"

/* Appends text as a cell. */
void cell_put(struct buffer *out, struct span text);

/* The text of a cell: the cell itself if it holds no escape, else a copy in scratch, which is
 * overwritten and has the same slack after it as a cell. A backslash that starts no escape is text.
 */
struct span cell_text(struct span cell, struct buffer *scratch);

#endif
