#include "common/server/backlog.h"

#include "common/base/notice.h"

/* An encoder is quicker on several posts at once, but each of them waits for the whole batch. */
enum { BATCH_CALLS = 32, BATCH_WEIGHT = 4096 };

/* The pace is only an average, so what could take far longer than it says always goes by the
 * backlog: long posts, spans and reasons. */
enum { NEEDLESS_WEIGHT = 1024 };
static const double NEEDLESS_SECONDS = 100e-6;

void backlog_open(struct backlog *backlog, struct service *service, size_t nthreads,
                  double max_wait)
{
    *backlog = (struct backlog){service, nthreads, max_wait, .lock = PTHREAD_MUTEX_INITIALIZER,
                                .filled = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&backlog->tickets);
}

bool backlog_is_needless(const struct backlog *backlog, const struct call *call)
{
    size_t weight = call_weight(call);

    return !call->route->is_slow && call->flags == 0 && weight <= NEEDLESS_WEIGHT
        && (double)weight * backlog->service->pace < NEEDLESS_SECONDS;
}

void refuse_as_busy(struct call *call)
{
    call_refuse(call, FAULT_BUSY, "the server is overloaded; try again in a second");
}

static void turn_away(struct ticket *ticket)
{
    refuse_as_busy(ticket->call);
    ticket->done(ticket->owner);
}

void backlog_add(struct backlog *backlog, struct ticket *ticket)
{
    ticket->weight = call_weight(ticket->call);
    ticket->expiry = clock_seconds() + backlog->max_wait;
    pthread_mutex_lock(&backlog->lock);

    double wait = (double)backlog->weight * backlog->service->pace / (double)backlog->nthreads;

    if (wait <= backlog->max_wait) {
        STAILQ_INSERT_TAIL(&backlog->tickets, ticket, link);
        backlog->weight += ticket->weight;
        backlog->service->metrics->waiting++;
    }
    pthread_mutex_unlock(&backlog->lock);
    if (wait <= backlog->max_wait)
        pthread_cond_signal(&backlog->filled);
    else
        turn_away(ticket);
}

/* This and the next two are called with the lock held. */
static struct ticket *take_first(struct backlog *backlog)
{
    struct ticket *ticket = STAILQ_FIRST(&backlog->tickets);

    STAILQ_REMOVE_HEAD(&backlog->tickets, link);
    backlog->weight -= ticket->weight;
    backlog->service->metrics->waiting--;
    return ticket;
}

static void expire(struct backlog *backlog)
{
    double now = clock_seconds();

    while (!STAILQ_EMPTY(&backlog->tickets) && STAILQ_FIRST(&backlog->tickets)->expiry < now)
        turn_away(take_first(backlog));
}

/* Waits for a batch, which is no more than one thread's share. Returns 0 once the backlog closes.
 */
static size_t take_batch(struct backlog *backlog, struct ticket **batch)
{
    for (expire(backlog); STAILQ_EMPTY(&backlog->tickets); expire(backlog)) {
        if (backlog->closed)
            return 0;
        pthread_cond_wait(&backlog->filled, &backlog->lock);
    }

    size_t share = backlog->weight / backlog->nthreads;
    size_t count = 1, weight = (batch[0] = take_first(backlog))->weight;

    for (struct ticket *next;
         count < BATCH_CALLS && (next = STAILQ_FIRST(&backlog->tickets)) != NULL;) {
        weight += next->weight;
        if (weight > share || weight > BATCH_WEIGHT || next->call->flags != batch[0]->call->flags
            || next->call->route->is_slow || batch[0]->call->route->is_slow)
            break;
        batch[count++] = take_first(backlog);
    }
    return count;
}

void backlog_expire(struct backlog *backlog)
{
    pthread_mutex_lock(&backlog->lock);
    expire(backlog);
    pthread_mutex_unlock(&backlog->lock);
}

void backlog_serve(struct backlog *backlog, size_t thread)
{
    struct ticket *batch[BATCH_CALLS];
    struct call *calls[BATCH_CALLS];

    for (;;) {
        pthread_mutex_lock(&backlog->lock);

        size_t count = take_batch(backlog, batch);

        pthread_mutex_unlock(&backlog->lock);
        if (count == 0)
            return;
        for (size_t i = 0; i < count; i++)
            calls[i] = batch[i]->call;
        service_answer(backlog->service, thread, calls, count);
        for (size_t i = 0; i < count; i++)
            batch[i]->done(batch[i]->owner);
    }
}

void backlog_close(struct backlog *backlog)
{
    pthread_mutex_lock(&backlog->lock);
    backlog->closed = true;
    pthread_mutex_unlock(&backlog->lock);
    pthread_cond_broadcast(&backlog->filled);
}
