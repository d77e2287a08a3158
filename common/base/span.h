/* A borrowed run of bytes. It need not end in NUL, and may hold one. */
#ifndef COMMON_BASE_SPAN_H
#define COMMON_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *data; /* never NULL */
    size_t len;
};

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})

/* The arguments of "%.*s", cut short so that a huge value cannot bury a message. */
#define SPAN_QUOTED(span) (int)((span).len < 60 ? (span).len : 60), (span).data

static inline struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span span)
{
    return span.data + span.len;
}

/* All but the first count bytes; count <= span.len. */
static inline struct span span_after(struct span span, size_t count)
{
    return (struct span){span.data + count, span.len - count};
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.len == b.len && memcmp(a.data, b.data, a.len) == 0;
}

static inline bool span_is(struct span span, const char *string)
{
    return span_equal(span, span_of(string));
}

static inline bool span_starts(struct span span, const char *prefix)
{
    size_t len = strlen(prefix);

    return span.len >= len && memcmp(span.data, prefix, len) == 0;
}

static inline bool span_ends(struct span span, const char *suffix)
{
    size_t len = strlen(suffix);

    return span.len >= len && memcmp(span_end(span) - len, suffix, len) == 0;
}

/* Takes from rest everything up to the next separator, and the separator with it. */
static inline struct span span_cut(struct span *rest, char separator)
{
    const char *found = memchr(rest->data, separator, rest->len);
    struct span piece = found != NULL ? span_between(rest->data, found) : *rest;

    *rest = span_after(*rest, piece.len + (found != NULL));
    return piece;
}

static inline bool is_ascii_digit(char byte)
{
    return (unsigned char)(byte - '0') < 10;
}

static inline bool is_ascii_letter(char byte)
{
    return (unsigned char)((byte | 0x20) - 'a') < 26;
}

static inline bool is_ascii_alnum(char byte)
{
    return is_ascii_letter(byte) || is_ascii_digit(byte);
}

static inline bool is_ascii_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* Without the ASCII white space at either end. */
static inline struct span span_trim(struct span span)
{
    while (span.len > 0 && is_ascii_space(span.data[0]))
        span = span_after(span, 1);
    while (span.len > 0 && is_ascii_space(span.data[span.len - 1]))
        span.len--;
    return span;
}

/* Reads from any alignment. */
static inline uint64_t load_u64(const void *at)
{
    uint64_t value;

    memcpy(&value, at, sizeof value);
    return value;
}

static inline uint32_t load_u32(const void *at)
{
    uint32_t value;

    memcpy(&value, at, sizeof value);
    return value;
}

#endif
