/* The HTTP server behind broncad(1), on the public library. Its threads are of three kinds:
 *
 *     the door (one) -> event loops -> the backlog's threads, for what takes longer than a
 * hand-over
 *
 * The caller's thread is left free for signals and reloads. */
#ifndef COMMON_SERVER_SERVER_H
#define COMMON_SERVER_SERVER_H

#include "common/server/address.h"
#include "common/server/limits.h"
#include "common/server/service.h"

struct server_options {
    struct address address;
    struct service_options service;
    struct server_limits limits;
    size_t nthreads; /* of loops, and again of the backlog's; 0: one a core */
};

struct server;

/* Loads the model, and only then listens. Returns NULL on failure. */
struct server *server_start(const struct server_options *options, struct error *err);

/* Reads the model, the rules and the keys again. If any is bad, all stay as they were. */
void server_reload(struct server *server);

/* Stops accepting, and returns when the requests that had begun have their replies. */
void server_stop(struct server *server);

#endif
