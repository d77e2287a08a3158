/* Whole files: mapped for reading, replaced in one step for writing. */
#ifndef COMMON_BASE_FILE_H
#define COMMON_BASE_FILE_H

#include "common/base/error.h"
#include "common/base/span.h"

/* Maps a regular file read-only; pages are read when touched. */
MUST_USE bool file_map(const char *path, struct span *contents, struct error *err);

/* Accepts a zeroed span. */
void file_unmap(struct span contents);

/* Writes all the bytes, or returns false with errno set. */
MUST_USE bool write_fully(int fd, struct span bytes);

/* A file being written out of sight. Until it is committed, what was at its path stays whole,
 * whatever happens to the process or the disk. */
struct replacement {
    int fd;
    const char *name; /* as the user gave it */
    char *target;     /* with symbolic links followed */
    char *temporary;  /* this process's path to it; NULL for a device or a pipe, written in place */
    bool nameless;    /* it is in no folder, so a kill leaves nothing behind */
};

MUST_USE bool replacement_open(struct replacement *file, const char *path, struct error *err);
MUST_USE bool replacement_write(struct replacement *file, struct span bytes, struct error *err);

/* Commits the file if `keep`, else discards it. Returns whether it was committed. */
MUST_USE bool replacement_close(struct replacement *file, bool keep, struct error *err);

/* Whether a replacement could be opened now: ask before long work, not after it. */
MUST_USE bool file_can_replace(const char *path, struct error *err);

#endif
