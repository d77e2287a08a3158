/* The columns that normalize writes, and which of a file's columns fills each. */
#ifndef COMMON_FORMATS_INPUT_LAYOUT_H
#define COMMON_FORMATS_INPUT_LAYOUT_H

#include "common/formats/records/reader.h"

/* A zeroed struct is empty and ready. */
struct column_plan {
    struct names columns;
    uint32_t id, raw, text, note; /* note may be NO_COLUMN */
    uint32_t *source;             /* for each, the current file's column, or NO_COLUMN */
};

/* Makes room for a file's columns. */
void layout_add(struct column_plan *layout, const struct input *in);

/* Adds the columns that the options call for and those of a file of labels, and settles the order:
 * that of the first file if it is our own stream, else id, labels, raw and text before the user's.
 */
void layout_settle(struct column_plan *layout, const struct input *first, const struct names *gold);

/* Fills `source`. Fails if the file has a column that was not added in time. */
MUST_USE bool layout_bind(struct column_plan *layout, const struct input *in, struct error *err);

/* Adds our names for the file's label columns, in its order. */
void layout_name_labels(const struct input *in, struct names *labels);

void layout_free(struct column_plan *layout);

#endif
