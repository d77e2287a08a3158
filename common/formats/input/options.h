/* What the user has said about the input. normalize(1) explains each field; zero means "not
 * said". */
#ifndef COMMON_FORMATS_INPUT_OPTIONS_H
#define COMMON_FORMATS_INPUT_OPTIONS_H

#include <stdbool.h>

enum input_format { INPUT_AUTO, INPUT_LINES, INPUT_TSV, INPUT_CSV, INPUT_JSONL };

#define INPUT_FORMAT_NAMES "auto|lines|tsv|csv|jsonl"

/* What a column can be to us. */
enum column_role { COLUMN_TEXT, COLUMN_LABEL, COLUMN_ID, NCOLUMN_ROLES };

struct input_options {
    int format; /* an enum input_format */
    bool optional_label;
    const char *encoding;
    const char *columns;
    const char *chosen[NCOLUMN_ROLES]; /* a column's name or number */
    const char *positive;
    const char *labels_path;
    const char *rejects_path;
};

#endif
