/* What the user has said about the input. normalize(1) explains each field; zero means "not
 * said". */
#ifndef COMMON_FORMATS_RECORDS_OPTIONS_H
#define COMMON_FORMATS_RECORDS_OPTIONS_H

#include "common/base/names.h"

enum input_format {
    INPUT_AUTO,
    INPUT_LINES,
    INPUT_TSV,
    INPUT_CSV,
    INPUT_JSONL,
    INPUT_JSON,
    INPUT_WHATSAPP,
    INPUT_TWITCH,
};

#define INPUT_FORMAT_NAMES "auto|lines|tsv|csv|jsonl|json|whatsapp|twitch"

/* What a column can be to us. */
enum column_role { COLUMN_TEXT, COLUMN_LABEL, COLUMN_ID, NCOLUMN_ROLES };

struct input_options {
    int format; /* an enum input_format */
    bool optional_label;
    const char *encoding;
    const char *records_path;
    const char *sheet;
    size_t skipped_lines;
    const char *columns;
    const char *chosen[NCOLUMN_ROLES]; /* a column's name or number; for labels, a list of them */
    struct arguments conditions;       /* COLUMN=VALUE,... */
    const char *positive;
    const char *labels_path;
    const char *rejects_path;

    /* The column that a file must have, and by whose name its header is known. It is the text,
     * except in a file of labels, where it is the id. */
    enum column_role key;

    /* Makes a small JSON document be read in pieces, as a large one is, so that tests can. */
    size_t piece_values;
};

#endif
