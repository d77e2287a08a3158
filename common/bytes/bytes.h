/* The bytes of a user's file, gzipped or not, converted to UTF-8 if its encoding is named. Like
 * the source under it, it hands over whatever has arrived and never waits for a full block. */
#ifndef COMMON_BYTES_BYTES_H
#define COMMON_BYTES_BYTES_H

#include "common/bytes/source.h"

struct bytes {
    const char *name;     /* for messages: the path, or "stdin" */
    struct source *ready; /* the last stage, which holds the finished bytes */
    struct source file;
    struct gunzip *gunzip;
    struct conversion *conversion;
};

/* path NULL or "-" is standard input. encoding is a name that iconv knows, or NULL to leave the
 * bytes alone; what it cannot convert comes out as invalid UTF-8, for the reader to report with
 * its line. `tied` may be NULL. Waits for the first bytes. Returns NULL on failure. */
struct bytes *bytes_open(const char *path, const char *encoding, struct output *tied,
                         struct error *err);

/* Accepts NULL. */
void bytes_close(struct bytes *in);

/* Valid until the next bytes_fill, and followed by SOURCE_SLACK bytes that may be loaded. */
static inline struct span bytes_unread(const struct bytes *in)
{
    return source_unread(in->ready);
}

static inline void bytes_take(struct bytes *in, size_t count)
{
    in->ready->taken += count;
}

/* Whether the unread bytes are the last. */
static inline bool bytes_ended(const struct bytes *in)
{
    return in->ready->ended;
}

/* Reads at most once. It may add nothing to the unread bytes, so call it in a loop. */
MUST_USE bool bytes_fill(struct bytes *in, struct error *err);

/* Whether bytes_fill would return at once, or will within that time. */
bool bytes_arrive(const struct bytes *in, int milliseconds);

#endif
