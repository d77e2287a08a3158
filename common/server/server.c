#include "common/server/server.h"

#include <malloc.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/parallel.h"
#include "common/server/loop.h"

struct server {
    struct site site;
    struct loop *loops;
    size_t nthreads;
    struct crew *crew;
};

/* Desks are numbered as the threads are: the loops', and then the backlog's. */
static void work(void *context, size_t thread)
{
    struct server *server = context;

    if (thread < server->nthreads) {
        loop_serve(&server->loops[thread]);
    } else if (thread < 2 * server->nthreads) {
        backlog_serve(&server->site.backlog, thread);
    } else {
        door_keep(&server->site.door);
        backlog_close(&server->site.backlog);
    }
}

static bool open_loops(struct server *server, struct error *err)
{
    for (size_t i = 0; i < server->nthreads; i++)
        if (!loop_open(&server->loops[i], &server->site, i, err))
            return false;
    return true;
}

static bool start_threads(struct server *server, struct error *err)
{
    size_t count = 2 * server->nthreads + 1;

    server->crew = crew_new(count + 1);
    if (!crew_hire_all(server->crew))
        return error_set(err, "cannot start %zu threads; give a lower --threads", count);
    crew_start(server->crew, count, work, server);
    return true;
}

static void server_free(struct server *server)
{
    crew_free(server->crew);
    for (size_t i = 0; i < server->nthreads; i++)
        loop_close(&server->loops[i]);
    if (server->site.door.inboxes != NULL)
        door_close(&server->site.door);
    service_close(server->site.service);
    free(server->loops);
    free(server);
}

struct server *server_start(const struct server_options *options, struct error *err)
{
    struct server *server = allocate(1, sizeof *server);
    struct site *site = &server->site;
    size_t nthreads = options->nthreads > 0 ? options->nthreads : parallel_cores();
    int listener;

    server->nthreads = nthreads;
    server->loops = allocate(nthreads, sizeof *server->loops);
    site->limits = options->limits;
    site->address = options->address;
    site->service = service_open(&options->service, 2 * nthreads, err);
    backlog_open(&site->backlog, site->service, nthreads, (double)options->limits.wait / 1000);
    if (site->service != NULL && (listener = address_listen(&site->address, err)) >= 0
        && door_open(&site->door, listener, options->limits.connections, nthreads,
                     site->service->metrics, err)
        && open_loops(server, err) && start_threads(server, err)) {
        notice("listening on http://%s", address_name(&site->address).text);
        return server;
    }
    server_free(server);
    return NULL;
}

void server_reload(struct server *server)
{
    struct service *service = server->site.service;
    struct error err;
    bool reloaded = service_reload(service, &err);

#ifdef __GLIBC__
    malloc_trim(0); /* or the old edition's pages would stay ours */
#endif
    ++*(reloaded ? &service->metrics->reloads : &service->metrics->failed_reloads);
    if (reloaded)
        notice("reloaded");
    else
        notice("not reloaded, and serving as before: %s", err.message);
}

void server_stop(struct server *server)
{
    server->site.door.shut = true;
    notice("stopping");
    crew_finish(server->crew);
    server_free(server);
}
