/* What a module would like a person to know while it works: remarks and progress. They go to the
 * listener that main has named, and nowhere if there is none, so the library prints nothing.
 * Any thread may give notice. */
#ifndef COMMON_BASE_NOTICE_H
#define COMMON_BASE_NOTICE_H

#include <stddef.h>

#include "common/base/compiler.h"

struct listener {
    void (*remark)(const char *message);
    void (*progress)(const char *message); /* NULL: the work is done */
    void (*rows)(size_t count);
    void (*last_words)(const char *message); /* before give_up ends the process */
};

/* Call it before any thread starts. The listener is borrowed. */
void notice_listen(const struct listener *listener);

/* Something that was decided for the user, or that they should check. */
void notice(const char *format, ...) PRINTF_LIKE(1);

/* How far long work has come. Each message replaces the last. */
void notice_progress(const char *format, ...) PRINTF_LIKE(1);

/* The number of rows that a filter has passed so far. */
void notice_rows(size_t count);

void notice_done(void);

/* Ends the process with status 1. Only for a machine that cannot go on, never for bad input. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1);

/* Seconds on a clock that never goes back. */
double clock_seconds(void);

#endif
