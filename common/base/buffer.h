/* A growable run of bytes, meant to be reused: set len to 0 and fill it again.
 * A zeroed buffer is empty and ready. */
#ifndef COMMON_BASE_BUFFER_H
#define COMMON_BASE_BUFFER_H

#include "common/base/compiler.h"
#include "common/base/span.h"

struct buffer {
    char *data;
    size_t len;
    size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t room);

/* Returns the end of the contents, with at least `room` bytes after it. The caller writes
 * there and adds to len. */
static inline char *buffer_reserve(struct buffer *buffer, size_t room)
{
    if (buffer->capacity - buffer->len <= room)
        buffer_grow(buffer, room);
    return buffer->data + buffer->len;
}

static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t len)
{
    memcpy(buffer_reserve(buffer, len), bytes, len);
    buffer->len += len;
}

static inline void buffer_put(struct buffer *buffer, struct span text)
{
    buffer_append(buffer, text.data, text.len);
}

static inline void buffer_puts(struct buffer *buffer, const char *string)
{
    buffer_put(buffer, span_of(string));
}

static inline void buffer_putc(struct buffer *buffer, char byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer->len++;
}

/* Valid until the buffer next grows. */
static inline struct span buffer_span(const struct buffer *buffer)
{
    return (struct span){buffer->data != NULL ? buffer->data : "", buffer->len};
}

/* For headers and reports; per-row numbers go through common/base/number.h. */
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* The contents with a NUL after them. */
const char *buffer_string(struct buffer *buffer);

void buffer_free(struct buffer *buffer);

#endif
