/* Which column is the text, which the label and which the id. */
#ifndef COMMON_FORMATS_RECORDS_ROLES_H
#define COMMON_FORMATS_RECORDS_ROLES_H

#include "common/base/error.h"
#include "common/base/loose.h"
#include "common/formats/records/options.h"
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

/* Appends the first few names, in quotes, for a message. */
void header_list(const struct header *header, struct buffer *out);

/* How well a name suits a role. A name that is only possible counts where no sure one is present:
 * beside "text", "comments" is likely to be a number. */
enum aptness { APT_NOT, APT_POSSIBLY, APT_SURELY };

/* A name that was chosen for the role is sure, and then no other suits it. */
enum aptness name_suits(struct span name, enum column_role role,
                        const struct input_options *options);

/* Whether our own programs wrote the header: it has `raw` and then `text`, and either an `id` or
 * the columns of later stages; or it has both of these, and `raw` and `text` apart. */
bool header_is_ours(const struct header *header);
bool header_has_later_stages(const struct header *header);

/* "body" of "post.body". */
struct span path_last_part(struct span path);

/* Adds a step to a dotted path; an empty key adds none. */
void path_extend(struct buffer *path, struct span key);

/* The column's position from 1, if that is how it was chosen; else 0. */
size_t chosen_number(const char *chosen);

struct column_roles {
    uint32_t column[NCOLUMN_ROLES]; /* or NO_COLUMN */
    bool *is_label;              /* for each column; column[COLUMN_LABEL] is named just `label` */
    bool guessed[NCOLUMN_ROLES]; /* its name leaves room for doubt */
    bool label_in_doubt;         /* several columns could be the label, so none is */
};

/* Fails if a chosen column is missing, or unless exactly one column is the key. `ours` says
 * that our own programs wrote the header; `file` and `line`, where it is. */
MUST_USE bool roles_find(struct column_roles *roles, const struct header *header, bool ours,
                         const struct input_options *options, const char *file, size_t line,
                         struct error *err);

/* Accepts a zeroed struct. */
void roles_free(struct column_roles *roles);

/* Finds the one column that `chosen` names or numbers, for an option of another kind. */
MUST_USE bool header_choose(const struct header *header, struct span chosen, const char *option,
                            const char *file, size_t line, uint32_t *column, struct error *err);

#endif
