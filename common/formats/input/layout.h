/* The columns that normalize writes, and which of a file's columns fills each. */
#ifndef COMMON_FORMATS_INPUT_LAYOUT_H
#define COMMON_FORMATS_INPUT_LAYOUT_H

#include "common/formats/input/reader.h"

/* A zeroed struct is empty and ready. */
struct column_plan {
    struct names columns;
    uint32_t id, label, raw, text, note; /* label and note may be NO_COLUMN */
    uint32_t *source;                    /* for each, the current file's column, or NO_COLUMN */
};

/* Makes room for a file's columns. */
void layout_add(struct column_plan *layout, const struct input *in);

/* Adds the columns that the options call for, and settles the order: that of the first file if it
 * is our own stream, else id, label, raw and text before the user's. */
void layout_settle(struct column_plan *layout, const struct input *first);

/* Fills `source`. Fails if the file has a column that was not added in time. */
MUST_USE bool layout_bind(struct column_plan *layout, const struct input *in, struct error *err);

void layout_free(struct column_plan *layout);

#endif
