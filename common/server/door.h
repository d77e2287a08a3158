/* Where connections come in and go out. The door accepts them, turns away those beyond the limit,
 * and hands each of the rest to the event loop that has the fewest. */
#ifndef COMMON_SERVER_DOOR_H
#define COMMON_SERVER_DOOR_H

#include "common/server/metrics.h"

/* A pipe of sockets to one event loop. It ends when the door shuts. */
struct inbox {
    int ends[2];
    atomic_size_t nconnections;
};

struct door {
    int listener;
    size_t limit;
    struct metrics *metrics;
    struct inbox *inboxes;
    size_t ninboxes;
    int leaving[2];   /* a pipe of sockets to see off */
    atomic_bool shut; /* set to stop accepting */
};

/* Takes over the listening socket. The limit is lowered, with a notice, if the system allows too
 * few files. The door needs closing either way. */
MUST_USE bool door_open(struct door *door, int listener, size_t limit, size_t ninboxes,
                        struct metrics *metrics, struct error *err);

/* One thread's work, until `shut` is set and the last connection has gone. */
void door_keep(struct door *door);

/* Says that one of an inbox's connections has closed. */
void door_count_out(struct door *door, size_t inbox);

/* Closing a socket with data unread resets it, and the client would lose our refusal. This keeps a
 * copy open for a moment, and discards what comes. */
void door_see_off(struct door *door, int fd);

bool door_is_crowded(const struct door *door);

void door_close(struct door *door);

#endif
