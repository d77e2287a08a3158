#include "common/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "common/base/memory.h"

struct queue {
    atomic_size_t next;
    size_t njobs;
    void (*job)(void *context, size_t i);
    void *context;
};

size_t parallel_cores(void)
{
    cpu_set_t allowed;

    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

static void *drain(void *argument)
{
    struct queue *queue = argument;

    for (size_t i = queue->next++; i < queue->njobs; i = queue->next++)
        queue->job(queue->context, i);
    return NULL;
}

void parallel_for(size_t njobs, size_t nthreads, void (*job)(void *context, size_t i),
                  void *context)
{
    struct queue queue = {.njobs = njobs, .job = job, .context = context};
    size_t started = 0;

    if (nthreads == 0)
        nthreads = parallel_cores();
    if (nthreads > njobs)
        nthreads = njobs;
    pthread_t *threads = allocate(nthreads, sizeof *threads);

    /* This thread works too, so a thread that cannot start only costs time. */
    while (started + 1 < nthreads && pthread_create(&threads[started], NULL, drain, &queue) == 0)
        started++;
    drain(&queue);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    free(threads);
}
