#include "common/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/base/memory.h"

void buffer_grow(struct buffer *buffer, size_t room)
{
    RESERVE(buffer->data, buffer->capacity, buffer->len + room + 64);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    size_t len = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);

    va_start(args, format);
    vsnprintf(buffer_reserve(buffer, len + 1), len + 1, format, args);
    va_end(args);
    buffer->len += len;
}

const char *buffer_string(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
