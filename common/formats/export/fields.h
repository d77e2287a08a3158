/* The columns to export: which, in what order, under what name and of what type. */
#ifndef COMMON_FORMATS_EXPORT_FIELDS_H
#define COMMON_FORMATS_EXPORT_FIELDS_H

#include "common/formats/stream/stream.h"

/* Known from a column's name alone, so that a live stream's first row need not wait for others,
 * and an id such as 007 stays as it is. */
enum field_type { FIELD_TEXT, FIELD_NUMBER, FIELD_CLASS };

struct field {
    uint32_t column;
    enum field_type type;
};

/* A zeroed struct is empty and ready. */
struct fields {
    struct names names; /* escaped, as in the stream; their count is that of the fields */
    struct field *items;
    size_t capacity;
    struct names predictors; /* the prefixes of those that wrote to the stream */
};

/* Adds the columns in a comma-separated list. An entry is a name, a shell pattern such as lf.*,
 * or NEW=OLD. A column that a pattern matches again is added once. */
MUST_USE bool fields_add(struct fields *fields, const struct stream *in, const char *list,
                         struct error *err);

/* Adds every column that `wanted` accepts by name. */
void fields_add_those(struct fields *fields, const struct stream *in,
                      bool (*wanted)(struct span name));

void fields_free(struct fields *fields);

#endif
