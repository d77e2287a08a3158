/* The one place that starts threads. Split work into jobs by the data, never by the number of
 * threads, and results will not depend on it. */
#ifndef COMMON_BASE_PARALLEL_H
#define COMMON_BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* The cores that this process may use: those it may run on, within its container's quota. */
size_t parallel_cores(void);

typedef void parallel_job(void *context, size_t i);

/* Threads that are kept between rounds of work, and sleep meanwhile. Its owner is one of them. */
struct crew;

/* nthreads 0 means one a core. No thread starts until there is a job for it. */
struct crew *crew_new(size_t nthreads);

/* For rounds of under a millisecond, which take little longer than waking a thread does: before
 * it sleeps, an idle thread first offers its core to others for a tenth of a millisecond. */
void crew_expect_quick_rounds(struct crew *crew);

size_t crew_size(const struct crew *crew);

/* For jobs that must all run at once: starts every thread now. Returns false if one cannot start.
 */
bool crew_hire_all(struct crew *crew);

/* Sets the others to run job(context, i) for every i below njobs, and returns at once. */
void crew_start(struct crew *crew, size_t njobs, parallel_job *job, void *context);

/* Runs the jobs that nobody has taken, and returns when all are done. */
void crew_finish(struct crew *crew);

static inline void crew_run(struct crew *crew, size_t njobs, parallel_job *job, void *context)
{
    crew_start(crew, njobs, job, context);
    crew_finish(crew);
}

/* Accepts NULL. */
void crew_free(struct crew *crew);

/* One round, on a crew of its own. */
void parallel_for(size_t njobs, size_t nthreads, parallel_job *job, void *context);

#endif
