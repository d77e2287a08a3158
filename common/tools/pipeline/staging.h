/* Results are written in a hidden folder inside their own, and moved up once all are whole.
 *
 * No system call replaces several files at once. So the hidden folder is first renamed to say that
 * it is ready, and from then on whoever finds it finishes the move: this process, a watcher that
 * outlives it if it is killed, or after a power cut the next run. The old results go before the new
 * come, so the two are never seen together. */
#ifndef COMMON_TOOLS_PIPELINE_STAGING_H
#define COMMON_TOOLS_PIPELINE_STAGING_H

#include <sys/types.h>

#include "common/tools/pipeline/pipeline.h"

struct staging {
    const char *folder;
    char *path;
    int lock; /* on the hidden folder, for as long as we live */
    pid_t watcher;
    struct strings created; /* the folders that did not exist, outermost first */
};

/* Finishes what a run that was killed had ready in the folder, and removes what it had not. */
MUST_USE bool staging_recover(const char *folder, struct error *err);

/* Makes the folder, with its parents, if need be. It needs closing either way. */
MUST_USE bool staging_open(struct staging *staging, const char *folder, struct error *err);

/* Moves every staged file up, and removes the folder's `outdated` files (a list with a NULL
 * after it) that none replaces. */
MUST_USE bool staging_commit(const struct staging *staging, const char *const *outdated,
                             struct error *err);

/* Removes whatever is still staged, and the created folders if they are empty. */
void staging_close(struct staging *staging);

#endif
