/* The reader's part for TSV and CSV. */
#ifndef COMMON_FORMATS_INPUT_TABLE_H
#define COMMON_FORMATS_INPUT_TABLE_H

#include "common/formats/input/reader.h"

/* Skips any title, and reads the header or makes one up. */
MUST_USE bool table_start(struct input *in, struct error *err);

/* Reads the record that begins with `line`. READ_END for a blank row or a repeated header. */
enum reading table_read(struct input *in, struct line line);

#endif
