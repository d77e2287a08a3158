#include "common/base/notice.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/error.h"

static const struct listener *audience;

void notice_listen(const struct listener *listener)
{
    audience = listener;
}

static void tell(void (*hear)(const char *message), const char *format, va_list args)
{
    struct error text;

    vsnprintf(text.message, sizeof text.message, format, args);
    hear(text.message);
}

void notice(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (audience != NULL)
        tell(audience->remark, format, args);
    va_end(args);
}

void notice_progress(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (audience != NULL)
        tell(audience->progress, format, args);
    va_end(args);
}

void notice_rows(size_t count)
{
    if (audience != NULL)
        audience->rows(count);
}

void notice_done(void)
{
    if (audience != NULL)
        audience->progress(NULL);
}

void give_up(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (audience != NULL)
        tell(audience->last_words, format, args);
    va_end(args);
    _Exit(EXIT_FAILURE);
}

double clock_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
