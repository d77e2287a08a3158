#include "common/server/address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/span.h"

static bool read_port(const char *text, in_port_t *port)
{
    unsigned long number = strtoul(text, NULL, 10);

    *port = htons((uint16_t)number);
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0' && number <= UINT16_MAX;
}

static bool read_host(struct span host, in_port_t port, struct address *address)
{
    char name[INET6_ADDRSTRLEN + 1];

    if (span_starts(host, "[") && span_ends(host, "]")) {
        snprintf(name, sizeof name, "%.*s", (int)host.len - 2, host.data + 1);
        address->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = port};
        return inet_pton(AF_INET6, name, &address->v6.sin6_addr) == 1;
    }
    if (host.len == 0 || span_is(host, "localhost"))
        host = SPAN("127.0.0.1");
    snprintf(name, sizeof name, "%.*s", (int)host.len, host.data);
    address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = port};
    return inet_pton(AF_INET, name, &address->v4.sin_addr) == 1;
}

static bool is_loopback(const struct address *address)
{
    if (address->any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
    return ntohl(address->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

bool address_read(const char *text, bool has_keys, struct address *address, struct error *err)
{
    const char *colon = strrchr(text, ':');
    in_port_t port;

    if (!read_port(colon != NULL ? colon + 1 : text, &port)
        || !read_host(span_between(text, colon != NULL ? colon : text), port, address))
        return error_set(err,
                         "--listen takes a numeric address and a port, such as "
                         "127.0.0.1:8470 or [::1]:8470, not \"%s\"",
                         text);
    if (!has_keys && !is_loopback(address))
        return error_set(err,
                         "other machines could reach %s, so clients need a key; "
                         "give --key-file",
                         text);
    return true;
}

struct address_name address_name(const struct address *address)
{
    struct address_name name;
    char host[INET6_ADDRSTRLEN];

    if (address->any.sa_family == AF_INET6)
        snprintf(name.text, sizeof name.text, "[%s]:%hu",
                 inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host),
                 ntohs(address->v6.sin6_port));
    else
        snprintf(name.text, sizeof name.text, "%s:%hu",
                 inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host),
                 ntohs(address->v4.sin_port));
    return name;
}

int address_listen(struct address *address, struct error *err)
{
    struct address_name name = address_name(address);
    int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    socklen_t size = sizeof *address;

    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0
        && bind(fd, &address->any, size) == 0 && listen(fd, SOMAXCONN) == 0
        && getsockname(fd, &address->any, &size) == 0)
        return fd;
    error_format_errno(err, name.text, "listen");
    if (fd >= 0)
        close(fd);
    return -1;
}
