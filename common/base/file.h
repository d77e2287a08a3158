/* Whole files: copied into memory for reading, replaced in one step for writing. */
#ifndef COMMON_BASE_FILE_H
#define COMMON_BASE_FILE_H

#include <time.h>

#include "common/base/error.h"
#include "common/base/span.h"

/* A regular file open for reading, and how it was at that moment. */
struct opened_file {
    int fd;
    size_t size;
    struct timespec modified;
};

/* On success the caller closes fd. */
MUST_USE bool file_open(struct opened_file *file, const char *path, struct error *err);

/* Fails if the file has been written to since it was opened. */
MUST_USE bool file_unchanged(const struct opened_file *file, const char *path, struct error *err);

/* Maps a private copy of a regular file, so that nothing done to the file later can
 * change or take away the bytes. For one too large to copy, see mapping.h. */
MUST_USE bool file_map(const char *path, struct span *contents, struct error *err);

/* The same for no more than its first `most` bytes. */
MUST_USE bool file_map_start(const char *path, size_t most, struct span *contents,
                             struct error *err);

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
