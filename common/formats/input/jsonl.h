/* The reader's part for JSON Lines. The columns are the keys of the first good record, those of
 * nested objects joined by dots, and those that the options name. */
#ifndef COMMON_FORMATS_INPUT_JSONL_H
#define COMMON_FORMATS_INPUT_JSONL_H

#include "common/formats/input/reader.h"

/* Makes the header, and narrows the choices in `options` where the records settle them. */
void jsonl_start(struct input *in, struct input_options *options);

/* Reads the first record on `line`. READ_END if it has none. */
enum reading jsonl_read(struct input *in, struct line line);

/* The next record of a line that holds several. READ_END if none is left. */
enum reading jsonl_continue(struct input *in);

/* Some of the keys that came after the header was made, and so have no column. */
const struct names *jsonl_late_keys(const struct jsonl *jsonl);

/* Whether any record had the label's key. */
bool jsonl_saw_label(const struct jsonl *jsonl);

/* Accepts NULL. */
void jsonl_free(struct jsonl *jsonl);

#endif
