/* Which column is the text, which the label and which the id. */
#ifndef COMMON_FORMATS_INPUT_ROLES_H
#define COMMON_FORMATS_INPUT_ROLES_H

#include "common/base/error.h"
#include "common/formats/input/options.h"
#include "common/formats/stream/stream.h"

/* A header. Unlike the stream's, it may repeat a name or leave one empty. */
struct header {
    struct span *names;
    size_t count;
    size_t capacity;
};

void header_add(struct header *header, struct span name);
void header_free(struct header *header);

/* The first column with exactly this name, or NO_COLUMN. */
uint32_t header_find(const struct header *header, const char *name);

/* Equal but for case, Spanish accents, spaces, hyphens and underscores. */
bool loosely_equal(struct span a, struct span b);

/* Whether one of the comma-separated `list` is loosely equal to name. */
bool loosely_listed(struct span name, const char *list);

/* Whether name is the one chosen for the role or, with none chosen by name, a usual one. */
bool name_suits(struct span name, enum column_role role, const struct input_options *options);

/* "body" of "post.body". */
struct span path_last_part(struct span path);

/* The column's position from 1, if that is how it was chosen; else 0. */
size_t chosen_number(const char *chosen);

struct column_roles {
    uint32_t column[NCOLUMN_ROLES]; /* or NO_COLUMN */
    bool label_in_doubt;            /* several columns could be the label, so none is */
};

/* Fails if a chosen column is missing, or unless exactly one column is the text. `ours` says
 * that our own programs wrote the header; `file` and `line`, where it is. */
MUST_USE bool roles_find(struct column_roles *roles, const struct header *header, bool ours,
                         const struct input_options *options, const char *file, size_t line,
                         struct error *err);

#endif
