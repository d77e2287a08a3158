/* The file that bad records are set aside in: a stream of file, line, reason and record. */
#ifndef COMMON_FORMATS_INPUT_REJECTS_H
#define COMMON_FORMATS_INPUT_REJECTS_H

#include "common/bytes/output.h"
#include "common/formats/records/reader.h"

struct rejects {
    struct output file; /* its name is NULL while it is not open */
    size_t count;
};

/* Adds to the file, so that restarting a feed loses none of its earlier rejects. Refuses a file
 * that holds anything else, which might be the input. */
MUST_USE bool rejects_open(struct rejects *rejects, const char *path, struct error *err);

/* Writes the reader's bad record, whole, and flushes it. */
MUST_USE bool rejects_add(struct rejects *rejects, struct input *in, struct error *err);

/* Accepts a zeroed struct. */
void rejects_close(struct rejects *rejects);

#endif
