/* Two jobs at a time, thousands of times a second, for which starting a thread each time would
 * be too slow. The caller does the first job; a helper does the second if it gets there before
 * the caller does, so a helper without a core holds nothing up. */
#ifndef COMMON_LEARNING_NEURAL_PAIR_H
#define COMMON_LEARNING_NEURAL_PAIR_H

#include <stddef.h>

struct pair;

/* nthreads 0 means one a core, and 1 means no helper. A thread with nothing to do spins for
 * `patience` seconds before it sleeps. */
struct pair *pair_new(size_t nthreads, double patience);

/* Runs job(context, 0) and job(context, 1), and returns when both are done. */
void pair_run(struct pair *pair, void (*job)(void *context, size_t i), void *context);

void pair_free(struct pair *pair);

#endif
