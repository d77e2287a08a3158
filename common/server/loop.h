/* An event loop: one thread's connections, on libmicrohttpd: it reads their requests, sends their
 * replies, and closes those that are too slow. */
#ifndef COMMON_SERVER_LOOP_H
#define COMMON_SERVER_LOOP_H

#include "common/server/address.h"
#include "common/server/backlog.h"
#include "common/server/door.h"
#include "common/server/limits.h"

/* What all the threads share. */
struct site {
    struct server_limits limits;
    struct address address;
    struct service *service;
    struct backlog backlog;
    struct door door;
    atomic_size_t held; /* the bytes of unusually large calls */
};

struct loop {
    struct site *site;
    size_t number; /* of its inbox and its desk */
    struct MHD_Daemon *daemon;
    struct json_parser *parser;
    LIST_HEAD(, client) clients;
    int bell; /* an eventfd, rung when a waiting client has its answer */
};

enum client_state {
    CLIENT_NEW,
    CLIENT_IDLE, /* between requests */
    CLIENT_SENDING,
    CLIENT_WAITING, /* in the backlog */
    CLIENT_READING,
    CLIENT_CUT_OFF,
};

struct client {
    struct loop *loop;
    struct MHD_Connection *connection;
    int fd;
    enum client_state state;
    double since;
    bool left_unread; /* refused before its body */
    size_t held;      /* its part of the site's */
    struct call call;
    struct ticket ticket;
    LIST_ENTRY(client) link;
};

/* The loop needs closing either way. */
MUST_USE bool loop_open(struct loop *loop, struct site *site, size_t number, struct error *err);

/* One thread's work, until the door is shut and its last connection has gone. */
void loop_serve(struct loop *loop);

/* Accepts a zeroed struct. */
void loop_close(struct loop *loop);

#endif
