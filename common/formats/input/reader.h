/* One of the user's files as records of named cells, whatever its form. */
#ifndef COMMON_FORMATS_INPUT_READER_H
#define COMMON_FORMATS_INPUT_READER_H

#include "common/formats/input/roles.h"
#include "common/formats/input/sniff.h"

enum reading {
    READ_END,
    READ_RECORD,
    READ_BAD, /* a record that cannot be used; those after it still can */
    READ_FAILED,
};

struct input {
    const char *name;
    const struct input_options *options;
    struct lines lines;
    struct input_shape shape;
    struct header header;
    size_t header_line;
    size_t titles; /* lines above the header that are not blank */
    struct column_roles roles;
    bool ours;    /* the header is our own */
    bool escaped; /* and so is the form: cells hold \t, \n, \r and \\ */

    /* The current record, valid until the next call. */
    size_t line_number;
    struct span record; /* as it was read */
    bool cut_short;     /* the rest of the record is left to reader_rest */
    struct span *cells; /* one a column, and SOURCE_SLACK bytes after each; if the record is bad,
                           those that could be made out */
    bool lacks_id;
    struct error reason; /* why it is bad, without file or line */

    struct cells table;
    struct jsonl *jsonl;
};

/* Reads as far as the first record. `tied` may be NULL. Returns NULL on failure. */
struct input *reader_open(const char *path, const struct input_options *options,
                          struct output *tied, struct error *err);

/* Accepts NULL. */
void reader_close(struct input *in);

/* err is set with READ_FAILED only. */
MUST_USE enum reading reader_next(struct input *in, struct error *err);

/* The next piece of a record that was cut short; false when there is no more. */
bool reader_rest(struct input *in, struct span *piece);

/* For the readers of each form. */

/* An empty cell, with slack. */
struct span no_cell(void);

/* Makes `line` the current record, and takes it. */
void reader_take(struct input *in, struct line line);

#define reader_refuse(in, ...) (error_format(&(in)->reason, NULL, 0, __VA_ARGS__), READ_BAD)

#endif
