/* The one way in which users choose features by name.
 *
 * An argument holds shell patterns, separated by commas. A pattern matches a whole name or its
 * start up to a dot, with or without "lf.": "feelings", "lf.feelings.*", "*.verb" and "emb". */
#ifndef COMMON_BASE_PATTERNS_H
#define COMMON_BASE_PATTERNS_H

#include "common/base/error.h"
#include "common/base/names.h"

/* The values of --select and --exclude. No patterns to select means every name. */
struct selection {
    struct arguments select, exclude;
};

/* Sets kept[i], for each of the names, to whether it is selected and not excluded. Fails on a
 * pattern that matches no name, since that is a typing mistake. */
MUST_USE bool selection_mark(const struct selection *selection, const struct names *names,
                             bool *kept, struct error *err);

#endif
