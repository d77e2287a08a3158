/* A set of byte strings, numbered from 0 in the order they were added. Keep what belongs to a
 * name in an array of your own, under its number. A zeroed struct names is empty and ready. */
#ifndef COMMON_BASE_NAMES_H
#define COMMON_BASE_NAMES_H

#include "common/base/buffer.h"
#include "common/base/slots.h"

#define NAME_MISSING UINT32_MAX

struct names {
    uint32_t count;
    struct buffer text; /* every name, each followed by a NUL */
    size_t *ends;
    size_t ends_capacity;
    struct slots slots;
};

/* Returns the name's number, which equals the old count if the name is new. */
uint32_t names_add(struct names *names, struct span name);

void names_add_all(struct names *names, const struct names *more);

/* Returns the name's number, or NAME_MISSING. */
uint32_t names_find(const struct names *names, struct span name);

/* The name is followed by a NUL, and valid until the next addition. */
static inline struct span names_get(const struct names *names, uint32_t number)
{
    size_t start = number > 0 ? names->ends[number - 1] + 1 : 0;

    return (struct span){names->text.data + start, names->ends[number] - start};
}

/* Forgets every name but keeps the memory. */
void names_clear(struct names *names);

void names_free(struct names *names);

/* Borrowed strings, such as the values of an option that may be repeated. */
struct arguments {
    char **items;
    size_t count;
};

#endif
