/* Results are written in a hidden folder inside their own, and moved up once all are whole. */
#ifndef COMMON_TOOLS_PIPELINE_STAGING_H
#define COMMON_TOOLS_PIPELINE_STAGING_H

#include "common/tools/pipeline/pipeline.h"

struct staging {
    const char *folder;
    char *path;
    struct strings created; /* the folders that did not exist, outermost first */
};

/* Makes the folder, with its parents, if need be. It needs closing either way. */
MUST_USE bool staging_open(struct staging *staging, const char *folder, struct error *err);

/* Moves every staged file up, and removes the folder's `outdated` files (a list with a NULL
 * after it) that none replaces. */
MUST_USE bool staging_commit(const struct staging *staging, const char *const *outdated,
                             struct error *err);

/* Removes whatever is still staged, and the created folders if they are empty. */
void staging_close(struct staging *staging);

#endif
