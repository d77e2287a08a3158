/* What a client may ask of the server. broncad(1) states each of these. */
#ifndef COMMON_SERVER_LIMITS_H
#define COMMON_SERVER_LIMITS_H

#include <stddef.h>

enum {
    MAX_POST_BYTES = 20480, /* Perspective's own limit */
    MAX_POSTS = 1000,       /* in one request */
    MAX_SENTENCES = 200,    /* scored apart in one comment; the last takes in the rest */
    MAX_ATTRIBUTES = 32,
    MAX_BODY_BYTES = 1 << 20,
    MAX_BODY_VALUES = 1 << 14,
    MAX_HEAD_BYTES = 16 << 10, /* the HTTP library's whole memory for one connection */

    /* Up to this much for a connection is always allowed. Beyond it, all connections together may
     * hold MAX_HELD_BYTES of requests and replies. */
    USUAL_CALL_BYTES = 32 << 10,
    MAX_HELD_BYTES = 64 << 20,

    IDLE_SECONDS = 75, /* longer than the 60 for which proxies and clients keep a connection */
};

/* The limits that the operator may set. */
struct server_limits {
    size_t connections;
    double timeout; /* seconds to send a whole request, or to take a whole reply */
    size_t wait;    /* milliseconds that a request may wait for the model */
};

#endif
