/* Calls that wait for the model, first come first served, and the threads that answer them. The
 * event loops stay free meanwhile, to refuse at once what could not be answered in time. */
#ifndef COMMON_SERVER_BACKLOG_H
#define COMMON_SERVER_BACKLOG_H

#include <pthread.h>
#include <sys/queue.h>

#include "common/server/service.h"

/* Its owner sets the first three fields, and leaves the call alone until `done`. */
struct ticket {
    struct call *call;
    void (*done)(void *owner); /* the call has its reply; called on any thread */
    void *owner;

    size_t weight;
    double expiry;
    STAILQ_ENTRY(ticket) link;
};

struct backlog {
    struct service *service;
    size_t nthreads;
    double max_wait; /* seconds */

    pthread_mutex_t lock;
    pthread_cond_t filled;
    STAILQ_HEAD(, ticket) tickets;
    size_t weight;
    bool closed;
};

void backlog_open(struct backlog *backlog, struct service *service, size_t nthreads,
                  double max_wait);

/* Whether the call would be answered in less time than it takes to hand it to another thread. */
bool backlog_is_needless(const struct backlog *backlog, const struct call *call);

/* A call that would wait too long is refused, and done, before this returns. */
void backlog_add(struct backlog *backlog, struct ticket *ticket);

/* Refuses the calls that have waited too long. */
void backlog_expire(struct backlog *backlog);

/* One thread's work: answers calls until the backlog is closed and empty. */
void backlog_serve(struct backlog *backlog, size_t thread);

void backlog_close(struct backlog *backlog);

/* Refuses a call for want of time or memory. */
void refuse_as_busy(struct call *call);

#endif
