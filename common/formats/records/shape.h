/* The one rule for delimited text, which has no signature: a table is known by its header.
 *
 * A header is a line that, cut at a tab, a comma, a semicolon or a bar, has a cell with a known
 * name. Without one, each line is a text, and texts that prove to be cut like a table are refused.
 */
#ifndef COMMON_FORMATS_RECORDS_SHAPE_H
#define COMMON_FORMATS_RECORDS_SHAPE_H

#include "common/formats/records/cells.h"
#include "common/formats/records/reader.h"

struct table_shape {
    bool tsv;
    char delimiter;
    bool padded; /* the header has a space after each delimiter */
    bool has_header;
    bool watched; /* each line is a text only for want of other signs: see shape_watch */

    /* Of the lines watched so far: all, and those with each delimiter or with a signature. */
    size_t nwatched, ncut[5];
    bool last_was_row;
};

/* Takes any title, so that the header or else the first row comes next, or sets in->bare. */
MUST_USE bool shape_find(struct table_shape *shape, struct input *in);

/* Fails once the first lines show that they are no texts. `line` is the next, or NULL at the end.
 */
MUST_USE bool shape_watch(struct table_shape *shape, struct input *in, const struct line *line);

/* Sets lines.newline. */
void shape_find_line_end(struct input *in);

#endif
