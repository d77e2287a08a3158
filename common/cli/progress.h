/* One line of progress on standard error, rewritten in place. It shows only on a terminal, and
 * only once the work has taken a second. Any thread may call these. */
#ifndef COMMON_CLI_PROGRESS_H
#define COMMON_CLI_PROGRESS_H

#include <stddef.h>

#include "common/base/compiler.h"

/* Seconds on a clock that never goes back. */
double progress_clock(void);

/* Redraws at most five times a second, so call it as often as is handy. */
void progress_show(const char *format, ...) PRINTF_LIKE(1);

/* A count of rows, for the last filter of a pipeline that writes to a file. Others stay quiet,
 * or they would write over each other and over the results. Cheap enough to call for each row. */
void progress_rows(size_t rows);

void progress_clear(void);

#endif
