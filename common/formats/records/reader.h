/* One of the user's files as records of named cells, whatever its form. Each form is a source,
 * known by the first line that is not blank. No answer depends on when the bytes arrive. */
#ifndef COMMON_FORMATS_RECORDS_READER_H
#define COMMON_FORMATS_RECORDS_READER_H

#include "common/bytes/lines.h"
#include "common/formats/records/roles.h"

enum record_status {
    READ_END,
    READ_RECORD,
    READ_BAD, /* a record that cannot be used; those after it still can */
    READ_FAILED,
};

struct input {
    const char *name;
    struct input_options options;
    struct lines lines;
    struct header header;
    size_t header_line;
    struct column_roles roles;
    const char *text_name; /* set by a source that knows which column is the text */
    bool bare;             /* there is no header, and each line is a text */
    bool ours;             /* the header is our own */
    bool escaped;          /* and so is the form: cells hold \t, \n, \r and \\ */

    /* The current record, valid until the next call. */
    size_t line_number;
    struct span record; /* as it was read */
    bool cut_short;     /* the rest of the record is left to reader_rest */
    struct span *cells; /* one a column, and SOURCE_SLACK bytes after each; if the record is bad,
                           those that could be made out */
    bool lacks_id;
    struct error reason; /* why it is bad, without file or line */

    const struct record_source *source;
    void *state; /* the source's */
};

/* Reads as far as the first record. `tied` may be NULL. Returns NULL on failure. What was decided
 * for the user on the way is left in lines.bytes->remarks. */
struct input *reader_open(const char *path, const struct input_options *options,
                          struct output *tied, struct error *err);

/* Accepts NULL. */
void reader_close(struct input *in);

/* err is set with READ_FAILED only. */
MUST_USE enum record_status reader_next(struct input *in, struct error *err);

/* The next piece of a record that was cut short; false when there is no more. */
bool reader_rest(struct input *in, struct span *piece);

/* The rest is for the sources, which report a failure of the whole file with reader_fail. */

struct record_source {
    /* Whether a file that opens with this line has this form. */
    bool (*recognises)(struct span line);
    /* Sets `state` and `header`. */
    bool (*start)(struct input *in);
    /* Sets the current record. */
    enum record_status (*next)(struct input *in);
    /* Frees `state`, even if start failed. */
    void (*close)(void *state);
};

extern const struct record_source JSON_SOURCE, WHATSAPP_SOURCE, TWITCH_SOURCE, TABLE_SOURCE;

/* The format whose signature the line has; INPUT_AUTO for delimited text, which has none. */
enum input_format format_signed_by(struct span line);

/* Whether the file's name ends so, in any case, once it is unpacked. */
bool reader_has_extension(const struct input *in, const char *extension);

/* An empty cell, with slack. */
struct span no_cell(void);

/* Makes `line`, which is the first unread one, the current record, and takes it. */
void reader_take(struct input *in, struct line line);

/* The same for a line that is too long. */
enum record_status reader_refuse_long(struct input *in, struct line line);

#define reader_refuse(in, ...) (error_format(&(in)->reason, NULL, 0, __VA_ARGS__), READ_BAD)

/* False. The first failure is kept, since a later one is likely to follow from it. */
#define reader_fail(in, line, ...)                                                                 \
    (error_is_set(&(in)->lines.failure)                                                            \
         ? false                                                                                   \
         : error_at(&(in)->lines.failure, (in)->name, line, __VA_ARGS__))

#endif
