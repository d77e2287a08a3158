/* One line of progress on standard error, rewritten in place. It shows only on a terminal, and
 * only once the work has taken a second. Any thread may call these. */
#ifndef FILTERS_CLI_PROGRESS_H
#define FILTERS_CLI_PROGRESS_H

#include <stddef.h>

/* Redraws at most five times a second, so call it as often as is handy. NULL clears the line. */
void progress_show(const char *message);

/* A count of rows, for the last filter of a pipeline that writes to a file. Others stay quiet,
 * or they would write over each other and over the results. Cheap enough to call for each row. */
void progress_rows(size_t rows);

#endif
