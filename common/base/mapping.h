/* A file too large to copy into memory, such as word vectors: its pages are read when touched.
 *
 * The bytes follow the file, so ask mapping_unchanged after reading them and before trusting the
 * result. Touching bytes that were cut off raises SIGBUS, which only a program may catch; the
 * library therefore opens no mapping, and uses file_map alone. */
#ifndef COMMON_BASE_MAPPING_H
#define COMMON_BASE_MAPPING_H

#include "common/base/file.h"

struct mapping {
    struct span bytes;
    char *path;
    struct opened_file file;
    struct mapping *next;
};

/* Returns NULL and fills err unless path is a regular file that can be read. */
struct mapping *mapping_open(const char *path, struct error *err);

/* Fails if the file has been written to since it was opened. To rename another over it is
 * harmless. */
MUST_USE bool mapping_unchanged(const struct mapping *mapping, struct error *err);

/* Accepts NULL. */
void mapping_close(struct mapping *mapping);

/* For a program's main: a fault in a mapping ends the process through give_up, with the cause. */
void mapping_explain_faults(void);

#endif
