/* Independent jobs spread over the cores. Split work into jobs by the data, never by the number
 * of threads, and results will not depend on it. */
#ifndef COMMON_BASE_PARALLEL_H
#define COMMON_BASE_PARALLEL_H

#include <stddef.h>

/* The cores that this process may run on. */
size_t parallel_cores(void);

/* Runs job(context, i) for every i below njobs, and returns when all are done.
 * nthreads 0 means one a core. */
void parallel_for(size_t njobs, size_t nthreads, void (*job)(void *context, size_t i),
                  void *context);

#endif
