/* Buffered output that is written a whole record at a time. Append a record to `pending` with
 * the buffer functions, then call output_end_row or output_commit.
 *
 * While more is on its way, the last newline of each block is held back. So if the process is
 * killed, its output ends inside a row, and the next filter does not take it for complete. */
#ifndef COMMON_BYTES_OUTPUT_H
#define COMMON_BYTES_OUTPUT_H

#include "common/base/buffer.h"
#include "common/base/error.h"

enum { OUTLET_SLACK = 64 };

/* Takes whole records in place of a file, with OUTLET_SLACK readable bytes after them. `idle` says
 * that no more are at hand. */
struct outlet {
    bool (*take)(struct outlet *outlet, struct span records, bool idle, struct error *err);
};

struct output {
    int fd;
    const char *name;
    struct buffer pending;
    size_t committed; /* how much of pending is whole records */
    bool unsettled;   /* something is held back until the input is idle */
    bool guarded;     /* a terminal: control characters but tabs and line ends are shown as ? */
    struct outlet *outlet; /* NULL: records go to fd */
};

/* Large enough to make system calls rare, small enough to stay in the cache. */
enum { OUTPUT_BLOCK = 128 * 1024 };

/* fd and name are borrowed. */
struct output output_open(int fd, const char *name);

/* Writes whole records at once, without copying them. Nothing may be pending. */
MUST_USE bool output_write(struct output *out, struct span records, bool idle, struct error *err);

MUST_USE bool output_send_block(struct output *out, struct error *err);

/* Writes the whole records; an unfinished one stays pending. */
MUST_USE bool output_flush(struct output *out, struct error *err);

/* Marks all that is pending as whole. */
MUST_USE static inline bool output_commit(struct output *out, struct error *err)
{
    out->committed = out->pending.len;
    return out->committed < OUTPUT_BLOCK || output_send_block(out, err);
}

MUST_USE static inline bool output_end_row(struct output *out, struct error *err)
{
    buffer_putc(&out->pending, '\n');
    return output_commit(out, err);
}

/* Writes all that is pending, and frees the buffer. */
MUST_USE bool output_finish(struct output *out, struct error *err);

/* After a failure: writes the whole records, then the mark. */
void output_abandon(struct output *out, const char *program);

/* Writes the unterminated line "\!program", which makes the next filter fail too; but not to a
 * terminal, an empty file or one that is appended to. Safe in a signal's handler. */
void output_mark_failure(int fd, const char *program);

#endif
