/* A post in JSON as a row. The columns are the keys of the first post, those of nested objects
 * joined by dots, and those that the options name. */
#ifndef COMMON_FORMATS_RECORDS_OBJECT_H
#define COMMON_FORMATS_RECORDS_OBJECT_H

#include "common/formats/records/finder.h"

/* A zeroed struct is empty and ready. */
struct object_reader {
    struct names paths; /* numbered as the header's columns are */
    uint32_t author, date;
    struct names late_keys; /* some of those that have no column */
    struct names judged;    /* all of those, lately, that are no label */
    uint32_t nlate_named;
    bool saw_label;
    const struct json *renamed_id; /* in the first post, an id that is under another key */

    /* The current post. */
    struct buffer path;
    const struct json *text;
    struct buffer late_label;
    struct buffer joined, unescaped, author_text, date_text;
};

/* Makes the header from a post, or if `first` is NULL from what is usual. */
void object_learn_columns(struct object_reader *reader, struct input *in,
                          const struct json_post *first, struct included *included);

/* Sets the current record's cells. */
enum record_status object_read(struct object_reader *reader, struct input *in,
                               const struct json_post *post, struct included *included);

/* Sets what cells it can from a damaged post, which may be NULL. */
void object_salvage(struct object_reader *reader, struct input *in, const struct json *object);

/* Says what was left out. */
void object_finish(struct object_reader *reader, const struct input *in);

void object_reader_free(struct object_reader *reader);

#endif
