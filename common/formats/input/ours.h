/* Tells a table that our own programs wrote from a user's that has some of the same names. */
#ifndef COMMON_FORMATS_INPUT_OURS_H
#define COMMON_FORMATS_INPUT_OURS_H

#include "common/formats/input/roles.h"

enum likeness {
    NOT_OURS,
    MAYBE_OURS, /* id, raw and text, but anyone might name columns so: ask is_cleaned_from */
    SURELY_OURS,
};

enum likeness header_likeness(const struct header *header);

/* Whether text says what raw does, as in a row of ours. `escaped` if they are stream cells. */
bool is_cleaned_from(struct span text, struct span raw, bool escaped);

#endif
