#include "common/learning/neural/pair.h"

#include <pthread.h>
#include <stdatomic.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/parallel.h"

/* Of the second job. They are bits, so that a thread can wait for one of several. */
enum state { DONE = 1, OFFERED = 2, TAKEN = 4, DISMISSED = 8 };

struct pair {
    atomic_int state;
    void (*job)(void *context, size_t i);
    void *context;
    double patience;
    bool helped;
    pthread_t helper;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

static void announce(struct pair *pair, enum state state)
{
    pthread_mutex_lock(&pair->lock);
    pair->state = state;
    pthread_mutex_unlock(&pair->lock);
    pthread_cond_broadcast(&pair->changed);
}

static void await(struct pair *pair, int states)
{
    double limit = clock_seconds() + pair->patience;

    while ((pair->state & states) == 0 && clock_seconds() < limit)
        continue;
    if ((pair->state & states) != 0)
        return;
    pthread_mutex_lock(&pair->lock);
    while ((pair->state & states) == 0)
        pthread_cond_wait(&pair->changed, &pair->lock);
    pthread_mutex_unlock(&pair->lock);
}

static void take_offer(struct pair *pair)
{
    int expected = OFFERED;

    if (atomic_compare_exchange_strong(&pair->state, &expected, TAKEN)) {
        pair->job(pair->context, 1);
        announce(pair, DONE);
    }
}

static void *help(void *argument)
{
    struct pair *pair = argument;

    while (pair->state != DISMISSED) {
        await(pair, OFFERED | DISMISSED);
        take_offer(pair);
    }
    return NULL;
}

struct pair *pair_new(size_t nthreads, double patience)
{
    struct pair *pair = allocate(1, sizeof *pair);

    pair->state = DONE;
    pair->patience = patience;
    pthread_mutex_init(&pair->lock, NULL);
    pthread_cond_init(&pair->changed, NULL);
    pair->helped = (nthreads > 0 ? nthreads : parallel_cores()) > 1
        && pthread_create(&pair->helper, NULL, help, pair) == 0;
    return pair;
}

void pair_run(struct pair *pair, void (*job)(void *context, size_t i), void *context)
{
    pair->job = job;
    pair->context = context;
    announce(pair, OFFERED);
    job(context, 0);
    take_offer(pair);
    await(pair, DONE);
}

void pair_free(struct pair *pair)
{
    announce(pair, DISMISSED);
    if (pair->helped)
        pthread_join(pair->helper, NULL);
    pthread_cond_destroy(&pair->changed);
    pthread_mutex_destroy(&pair->lock);
    free(pair);
}
