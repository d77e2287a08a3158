/* Names as people type them. */
#ifndef COMMON_BASE_LOOSE_H
#define COMMON_BASE_LOOSE_H

#include "common/base/span.h"

/* Equal but for case, Spanish accents, spaces, hyphens and underscores. */
bool loosely_equal(struct span a, struct span b);

/* Whether one of the comma-separated `list` is loosely equal to name. */
bool loosely_listed(struct span name, const char *list);

#endif
