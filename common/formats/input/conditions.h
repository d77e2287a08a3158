/* Which rows to keep: those whose cells have one of the values that --where gives. */
#ifndef COMMON_FORMATS_INPUT_CONDITIONS_H
#define COMMON_FORMATS_INPUT_CONDITIONS_H

#include "common/formats/records/reader.h"

struct condition {
    uint32_t column;
    struct span values; /* parted by commas */
    bool negated;
};

/* A zeroed struct is empty and ready. */
struct conditions {
    struct condition *items;
    size_t count;
};

/* Finds the columns of in->options.conditions in its header. */
MUST_USE bool conditions_bind(struct conditions *conditions, const struct input *in,
                              struct error *err);

/* Whether the current record meets them all. */
bool conditions_hold(const struct conditions *conditions, const struct input *in);

void conditions_free(struct conditions *conditions);

#endif
