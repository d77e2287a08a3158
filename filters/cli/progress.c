#include "filters/cli/progress.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/notice.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double next_draw;
static bool drawn;

static bool is_due(void)
{
    double now = clock_seconds();

    if (next_draw == 0)
        next_draw = now + 1;
    if (now < next_draw)
        return false;
    next_draw = now + 0.2;
    return isatty(STDERR_FILENO);
}

void progress_show(const char *message)
{
    pthread_mutex_lock(&lock);
    if (message == NULL && drawn) {
        fputs("\r\033[K", stderr);
        drawn = false;
    } else if (message != NULL && is_due()) {
        fprintf(stderr, "\r%s: %.200s\033[K", program_invocation_short_name, message);
        drawn = true;
    }
    pthread_mutex_unlock(&lock);
}

void progress_rows(size_t rows)
{
    enum { ROWS_BETWEEN_LOOKS = 4096 };
    static _Atomic size_t next_look = ROWS_BETWEEN_LOOKS;
    struct stat output;

    if (rows < next_look)
        return;
    next_look = rows + ROWS_BETWEEN_LOOKS;
    if (fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode))
        notice_progress("%zu rows", rows);
}
