#include "common/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/base/utf8.h"

static void disarm(char *message)
{
    const char *end = message + strlen(message);

    while (message < end) {
        struct rune rune = utf8_decode(message, end);

        if (rune.code == UTF8_INVALID || utf8_is_control(rune.code))
            memset(message, '?', rune.len);
        message += rune.len;
    }
}

void error_format(struct error *err, const char *file, size_t line, const char *format, ...)
{
    int used = 0;
    va_list args;

    if (file != NULL && line > 0)
        used = snprintf(err->message, sizeof err->message, "%.400s:%zu: ", file, line);
    else if (file != NULL)
        used = snprintf(err->message, sizeof err->message, "%.400s: ", file);
    va_start(args, format);
    vsnprintf(err->message + used, sizeof err->message - (size_t)used, format, args);
    va_end(args);
    disarm(err->message);
}

static const char *cure_for(int code)
{
    switch (code) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "; free some space or write elsewhere";
    case ENOENT:
    case ENOTDIR:
    case EISDIR:
        return "; check the path";
    case EACCES:
    case EROFS:
        return "; check the permissions";
    default:
        return "";
    }
}

void error_format_errno(struct error *err, const char *file, const char *action)
{
    int code = errno;

    error_format(err, file, 0, "cannot %s: %s%s", action, strerror(code), cure_for(code));
}
