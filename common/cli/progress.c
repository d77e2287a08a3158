#include "common/cli/progress.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double next_draw;
static bool drawn;

double progress_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool is_due(void)
{
    double now = progress_clock();

    if (next_draw == 0)
        next_draw = now + 1;
    if (now < next_draw)
        return false;
    next_draw = now + 0.2;
    return isatty(STDERR_FILENO);
}

void progress_show(const char *format, ...)
{
    pthread_mutex_lock(&lock);
    if (is_due()) {
        char line[200];
        va_list args;

        va_start(args, format);
        vsnprintf(line, sizeof line, format, args);
        va_end(args);
        fprintf(stderr, "\r%s: %s\033[K", program_invocation_short_name, line);
        drawn = true;
    }
    pthread_mutex_unlock(&lock);
}

void progress_rows(size_t rows)
{
    struct stat output;

    if (rows % 4096 == 0 && fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode))
        progress_show("%zu rows", rows);
}

void progress_clear(void)
{
    pthread_mutex_lock(&lock);
    if (drawn)
        fputs("\r\033[K", stderr);
    drawn = false;
    pthread_mutex_unlock(&lock);
}
