/* The lines of a user's file, with look-ahead. Places are offsets into the unread bytes, which
 * stay right when more is read; pointers last only until the next lines_peek. */
#ifndef COMMON_BYTES_LINES_H
#define COMMON_BYTES_LINES_H

#include "common/bytes/bytes.h"

enum { RECORD_MAX = 16 * 1024 * 1024 };

/* How many milliseconds to wait for a line that has not arrived. */
enum patience { WAIT_FOREVER = -1, WAIT_NOT = 0, WAIT_BRIEFLY = 100, WAIT_A_WHILE = 1000 };

struct lines {
    struct bytes *bytes;
    struct output *tied;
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

/* Skips a byte-order mark, and refuses what is plainly not text. Arguments as for bytes_open. */
MUST_USE bool lines_open(struct lines *in, const char *path, const char *encoding,
                         struct output *tied, struct error *err);

/* Accepts a zeroed struct, and one that failed to open. */
void lines_close(struct lines *in);

/* Finds the line that starts at `start`. False if there is none, or none in time. */
bool lines_peek(struct lines *in, size_t start, enum patience patience, struct line *line);

/* The same for the first line from `start` on that is not blank. */
bool lines_peek_filled(struct lines *in, size_t start, enum patience patience, struct line *line);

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
