/* What the user has said about the input. normalize(1) explains each field; zero means "not
 * said". */
#ifndef COMMON_FORMATS_INPUT_OPTIONS_H
#define COMMON_FORMATS_INPUT_OPTIONS_H

#include <stdbool.h>

enum format { FORMAT_AUTO, FORMAT_LINES, FORMAT_TSV, FORMAT_CSV, FORMAT_JSONL };

#define FORMAT_NAMES "auto|lines|tsv|csv|jsonl"

/* What a column can be to us. */
enum role { ROLE_TEXT, ROLE_LABEL, ROLE_ID, NROLES };

struct input_options {
    int format; /* an enum format */
    bool optional_label;
    const char *encoding;
    const char *columns;
    const char *chosen[NROLES]; /* a column's name or number */
    const char *positive;
    const char *labels_path;
    const char *rejects_path;
};

#endif
