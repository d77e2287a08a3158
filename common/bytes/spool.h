/* Lines that must wait for the end of the input: in memory at first, then in a temporary file. */
#ifndef COMMON_BYTES_SPOOL_H
#define COMMON_BYTES_SPOOL_H

#include "common/bytes/source.h"

/* A zeroed struct is empty and ready. */
struct spool {
    struct source file; /* its name is NULL until there is one */
    bool replaying;
};

/* `lines` are whole, each with its line end. */
MUST_USE bool spool_add(struct spool *spool, struct span lines, struct error *err);

/* Gives the lines back in order, without their ends, each valid until the next call. False at the
 * end, and on failure, which sets err. Nothing may be added from then on until spool_free. */
MUST_USE bool spool_next(struct spool *spool, struct span *line, struct error *err);

/* Leaves it empty and ready. */
void spool_free(struct spool *spool);

/* Opens `file` on a new one in $TMPDIR or /tmp that has no name, so that only this process can
 * read it and nothing is left behind. */
MUST_USE bool temporary_open(struct source *file, struct error *err);

#endif
