/* The lines of a user's file, with look-ahead. Places are offsets into the unread bytes, which
 * stay right when more is read; pointers last only until the next lines_peek. */
#ifndef COMMON_BYTES_LINES_H
#define COMMON_BYTES_LINES_H

#include "common/bytes/bytes.h"

enum { RECORD_MAX = 16 * 1024 * 1024 };

struct lines {
    struct bytes *bytes;
    char newline;
    size_t number;        /* of the first unread line */
    struct error failure; /* once this is set, the file seems to end */
};

struct line {
    size_t start;
    size_t end;    /* before the line end, LF or CRLF */
    size_t next;   /* after it */
    bool too_long; /* the line runs on past `end`, and past RECORD_MAX */
};

/* Skips a byte-order mark, and refuses what is plainly not text. `bytes` is borrowed. */
MUST_USE bool lines_open(struct lines *in, struct bytes *bytes, struct error *err);

/* Adds to the unread bytes, or finds that they have ended. False if they had, or on failure. */
bool lines_read_more(struct lines *in);

/* Finds the line that starts at `start`, waiting as long as that takes, so that no answer depends
 * on when bytes arrive. False if there is none, or if it ends past RECORD_MAX and start is not 0.
 */
bool lines_peek(struct lines *in, size_t start, struct line *line);

/* The same for the first line from `start` on that is not blank. */
bool lines_peek_filled(struct lines *in, size_t start, struct line *line);

/* Is done with the bytes before `next`, which stay valid until the next lines_peek. */
void lines_take(struct lines *in, size_t next);

/* The same, quickly, for the first line. */
static inline void lines_take_first(struct lines *in, struct line line)
{
    bytes_take(in->bytes, line.next);
    in->number += !line.too_long;
}

/* The number of the line that starts at `start`. */
size_t lines_number_at(const struct lines *in, size_t start);

static inline struct span lines_between(const struct lines *in, size_t start, size_t end)
{
    return (struct span){bytes_unread(in->bytes).data + start, end - start};
}

static inline struct span line_text(const struct lines *in, struct line line)
{
    return lines_between(in, line.start, line.end);
}

/* Whether the line that would start at `start` is known not to exist. */
static inline bool lines_end_at(const struct lines *in, size_t start)
{
    return bytes_ended(in->bytes) && bytes_unread(in->bytes).len == start;
}

#endif
