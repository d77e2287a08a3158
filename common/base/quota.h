/* A container's share of the processors, which the affinity mask does not show. */
#ifndef COMMON_BASE_QUOTA_H
#define COMMON_BASE_QUOTA_H

#include <stddef.h>

/* The tightest CPU quota of this process's control groups, in whole cores and rounded up, or
 * SIZE_MAX if there is none. `root` is put before /proc and /sys: "" except in tests. */
size_t quota_cores(const char *root);

#endif
