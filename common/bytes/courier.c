#include "common/bytes/courier.h"

#include <errno.h>
#include <pthread.h>

#include "common/base/file.h"
#include "common/base/memory.h"

struct courier {
    int fd;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct buffer block; /* the thread's while it is not empty */
    int failure;         /* errno of a failed write */
    bool stopping;
};

static void *deliver(void *argument)
{
    struct courier *courier = argument;

    pthread_mutex_lock(&courier->lock);
    while (courier->block.len > 0 || !courier->stopping) {
        if (courier->block.len == 0) {
            pthread_cond_wait(&courier->changed, &courier->lock);
            continue;
        }
        pthread_mutex_unlock(&courier->lock);
        int failure = write_fully(courier->fd, buffer_span(&courier->block)) ? 0 : errno;

        pthread_mutex_lock(&courier->lock);
        courier->failure = failure;
        courier->block.len = 0;
        pthread_cond_signal(&courier->changed);
    }
    pthread_mutex_unlock(&courier->lock);
    return NULL;
}

struct courier *courier_start(int fd)
{
    struct courier *courier = allocate(1, sizeof *courier);

    *courier = (struct courier){
        .fd = fd, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&courier->thread, NULL, deliver, courier) == 0)
        return courier;
    free(courier);
    return NULL;
}

bool courier_wait(struct courier *courier)
{
    pthread_mutex_lock(&courier->lock);
    while (courier->block.len > 0)
        pthread_cond_wait(&courier->changed, &courier->lock);
    pthread_mutex_unlock(&courier->lock);
    errno = courier->failure;
    return courier->failure == 0;
}

bool courier_send(struct courier *courier, struct buffer *block)
{
    if (!courier_wait(courier))
        return false;
    pthread_mutex_lock(&courier->lock);
    struct buffer emptied = courier->block;

    courier->block = *block;
    *block = emptied;
    pthread_mutex_unlock(&courier->lock);
    pthread_cond_signal(&courier->changed);
    return true;
}

void courier_stop(struct courier *courier)
{
    if (courier == NULL)
        return;
    pthread_mutex_lock(&courier->lock);
    courier->stopping = true;
    pthread_mutex_unlock(&courier->lock);
    pthread_cond_signal(&courier->changed);
    pthread_join(courier->thread, NULL);
    buffer_free(&courier->block);
    free(courier);
}
