/* Where the server listens: HOST:PORT, with a numeric host or localhost, and IPv6 in brackets. */
#ifndef COMMON_SERVER_ADDRESS_H
#define COMMON_SERVER_ADDRESS_H

#include <netinet/in.h>

#include "common/base/error.h"

struct address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
};

struct address_name {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
};

/* Refuses an address that other machines could reach, unless clients must give a key. It only reads
 * the text: nothing is looked up or opened. */
MUST_USE bool address_read(const char *text, bool has_keys, struct address *address,
                           struct error *err);

struct address_name address_name(const struct address *address);

/* Returns a listening socket that does not block, or -1. A port of 0 becomes the one chosen. */
int address_listen(struct address *address, struct error *err);

#endif
