#include "common/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/quota.h"

static const double LINGERING_SECONDS = 100e-6;

struct crew {
    pthread_mutex_t lock;
    pthread_cond_t work_came, work_done;
    pthread_t *threads;
    size_t size, nstarted;
    bool dismissed, lingers;
    atomic_size_t rounds_started, rounds_done; /* written under the lock */

    parallel_job *job;
    void *context;
    size_t njobs, ntaken, ndone;
};

size_t parallel_cores(void)
{
    cpu_set_t allowed;
    size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    size_t quota = quota_cores("");

    return quota < cores ? quota : cores;
}

struct crew *crew_new(size_t nthreads)
{
    struct crew *crew = allocate(1, sizeof *crew);

    *crew = (struct crew){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work_came = PTHREAD_COND_INITIALIZER,
        .work_done = PTHREAD_COND_INITIALIZER,
        .size = nthreads > 0 ? nthreads : parallel_cores(),
    };
    crew->threads = allocate(crew->size, sizeof *crew->threads);
    return crew;
}

void crew_expect_quick_rounds(struct crew *crew)
{
    crew->lingers = true;
}

size_t crew_size(const struct crew *crew)
{
    return crew->size;
}

/* This and the next are called, and return, with the lock held. */
static void linger(struct crew *crew, const atomic_size_t *rounds, size_t awaited)
{
    if (!crew->lingers || *rounds >= awaited)
        return;
    pthread_mutex_unlock(&crew->lock);
    for (double limit = clock_seconds() + LINGERING_SECONDS;
         *rounds < awaited && clock_seconds() < limit;)
        sched_yield();
    pthread_mutex_lock(&crew->lock);
}

static void take_jobs(struct crew *crew)
{
    while (crew->ntaken < crew->njobs) {
        size_t i = crew->ntaken++;

        pthread_mutex_unlock(&crew->lock);
        crew->job(crew->context, i);
        pthread_mutex_lock(&crew->lock);
        if (++crew->ndone == crew->njobs) {
            crew->rounds_done = crew->rounds_started;
            pthread_cond_signal(&crew->work_done);
        }
    }
}

static void *serve(void *argument)
{
    struct crew *crew = argument;

    pthread_mutex_lock(&crew->lock);
    for (take_jobs(crew); !crew->dismissed; take_jobs(crew)) {
        linger(crew, &crew->rounds_started, crew->rounds_started + 1);
        if (crew->ntaken == crew->njobs && !crew->dismissed)
            pthread_cond_wait(&crew->work_came, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void hire(struct crew *crew, size_t most)
{
    while (crew->nstarted + 1 < crew->size && crew->nstarted < most
           && pthread_create(&crew->threads[crew->nstarted], NULL, serve, crew) == 0)
        crew->nstarted++;
}

bool crew_hire_all(struct crew *crew)
{
    hire(crew, crew->size);
    return crew->nstarted + 1 == crew->size;
}

void crew_start(struct crew *crew, size_t njobs, parallel_job *job, void *context)
{
    pthread_mutex_lock(&crew->lock);
    crew->job = job;
    crew->context = context;
    crew->njobs = njobs;
    crew->ntaken = crew->ndone = 0;
    crew->rounds_started++;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->work_came);
    /* The owner works too, so a thread that cannot start only costs time. */
    hire(crew, njobs);
}

void crew_finish(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    take_jobs(crew);
    if (crew->ndone < crew->njobs)
        linger(crew, &crew->rounds_done, crew->rounds_started);
    while (crew->ndone < crew->njobs)
        pthread_cond_wait(&crew->work_done, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

void crew_free(struct crew *crew)
{
    if (crew == NULL)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->dismissed = true;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->work_came);
    while (crew->nstarted > 0)
        pthread_join(crew->threads[--crew->nstarted], NULL);
    free(crew->threads);
    free(crew);
}

void parallel_for(size_t njobs, size_t nthreads, parallel_job *job, void *context)
{
    struct crew *crew = crew_new(njobs > 1 ? nthreads : 1);

    crew_run(crew, njobs, job, context);
    crew_free(crew);
}
