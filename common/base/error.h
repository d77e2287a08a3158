/* How modules report failure: they fill a struct error and return false or NULL, and main
 * prints it. A message says where, what was found and what to do:
 *
 *     tweets.tsv:41: 4 fields, but the header has 3; write a tab in text as \t */
#ifndef COMMON_BASE_ERROR_H
#define COMMON_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#include "common/base/compiler.h"

struct error {
    char message[1024];
};

/* file may be NULL and line 0 where they do not apply. Control characters and invalid UTF-8
 * become '?', since a message often quotes the input and is read on a terminal. */
void error_format(struct error *err, const char *file, size_t line, const char *format, ...)
    PRINTF_LIKE(4);

/* "file: cannot ACTION: what errno says", with the cure where there is a usual one. */
void error_format_errno(struct error *err, const char *file, const char *action);

/* These are false, so that a function can end with `return error_at(...)`. They are macros
 * because static analysers do not look inside variadic functions. */
#define error_at(err, file, line, ...) (error_format(err, file, line, __VA_ARGS__), error_false())
#define error_set(err, ...) error_at(err, NULL, 0, __VA_ARGS__)
#define error_errno(err, file, action) (error_format_errno(err, file, action), error_false())

static inline bool error_false(void)
{
    return false;
}

static inline bool error_is_set(const struct error *err)
{
    return err->message[0] != '\0';
}

#endif
