/* Bytes read in large blocks, yet never held back from a live reader: before a read that would
 * block, the output tied to the source is flushed. */
#ifndef COMMON_BYTES_SOURCE_H
#define COMMON_BYTES_SOURCE_H

#include "common/base/buffer.h"
#include "common/base/error.h"

struct output;

/* This many bytes after the unread ones may be loaded, for scanning with vectors. */
enum { SOURCE_SLACK = 64 };

struct source {
    int fd;
    const char *name;    /* for messages: the path, or "stdin" */
    struct output *tied; /* may be NULL */
    struct buffer block;
    size_t taken; /* the bytes of block before this are done with */
    bool ended;
    bool rows_come_whole; /* so part of one promises more: see output.h */
};

/* NULL and "-" mean standard input. path is borrowed. */
MUST_USE bool source_open(struct source *source, const char *path, struct output *tied,
                          struct error *err);

/* Accepts a source that failed to open. */
void source_close(struct source *source);

/* Valid until the next source_fill. */
static inline struct span source_unread(const struct source *source)
{
    return span_after(buffer_span(&source->block), source->taken);
}

/* Reads once, adding to the unread bytes or setting `ended`. */
MUST_USE bool source_fill(struct source *source, struct error *err);

/* Waits that long at most, and returns whether source_fill would now return at once. */
bool source_await(const struct source *source, int milliseconds);

/* Whether no more is on its way: the moment to answer all that has come. */
bool source_is_idle(const struct source *source);

/* For a source whose bytes are made and not read, as by gunzip: write up to `room` of them where
 * the first says, and give the second their end. */
char *source_make_room(struct source *source, size_t room);
void source_filled_to(struct source *source, char *end);

#endif
