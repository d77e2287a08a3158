#include "common/server/loop.h"

#include <math.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/server/http.h"

static const double TICK_SECONDS = 0.1;

/* The most that a client may dawdle while others need its place, or be idle while we stop. */
static const double HURRIED_SECONDS = 1;

static void on_connection(void *context, struct MHD_Connection *connection, void **slot,
                          enum MHD_ConnectionNotificationCode event)
{
    struct loop *loop = context;
    struct client *client = *slot;

    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = client = allocate(1, sizeof *client);
        *client = (struct client){
            loop, connection,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
            CLIENT_NEW, .since = clock_seconds()};
        LIST_INSERT_HEAD(&loop->clients, client, link);
        return;
    }
    if (client->left_unread)
        door_see_off(&loop->site->door, client->fd);
    door_count_out(&loop->site->door, loop->number);
    LIST_REMOVE(client, link);
    call_free(&client->call);
    free(client);
}

bool loop_open(struct loop *loop, struct site *site, size_t number, struct error *err)
{
    *loop = (struct loop){site, number, .parser = json_parser_new(MAX_BODY_VALUES),
                          .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (loop->bell < 0)
        return error_errno(err, NULL, "make an eventfd");
    /* clang-format off */
    loop->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_TURBO | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME,
        0, NULL, NULL, http_on_request, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, loop,
        MHD_OPTION_URI_LOG_CALLBACK, http_on_first_line, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, http_on_end, NULL,
        MHD_OPTION_CONNECTION_LIMIT, UINT_MAX, /* the door keeps ours */
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)MAX_HEAD_BYTES,
        MHD_OPTION_END);
    /* clang-format on */
    return loop->daemon != NULL || error_errno(err, NULL, "start libmicrohttpd");
}

void loop_close(struct loop *loop)
{
    if (loop->daemon != NULL)
        MHD_stop_daemon(loop->daemon);
    if (loop->bell > 0)
        close(loop->bell);
    json_parser_free(loop->parser);
}

static double patience(const struct site *site, enum client_state state)
{
    bool is_idle = state == CLIENT_IDLE;
    double usual = is_idle ? IDLE_SECONDS : site->limits.timeout;

    if (state == CLIENT_WAITING || state == CLIENT_CUT_OFF)
        return INFINITY;
    if (door_is_crowded(&site->door) || (site->door.shut && (is_idle || state == CLIENT_NEW)))
        return fmin(usual, HURRIED_SECONDS);
    return usual;
}

/* The library misses an end of input that arrives together with the last bytes. */
static bool has_hung_up(const struct client *client, double age)
{
    bool might = client->state == CLIENT_NEW || client->state == CLIENT_SENDING
        || (client->state == CLIENT_IDLE && age < HURRIED_SECONDS);
    char byte;

    return might && age > TICK_SECONDS && recv(client->fd, &byte, 1, MSG_PEEK | MSG_DONTWAIT) == 0;
}

/* The library's own timeout starts again at each byte, so a client could drip for ever. */
static void cut_off_the_slow(struct loop *loop, double now)
{
    struct client *client;

    LIST_FOREACH (client, &loop->clients, link) {
        bool is_slow = now - client->since >= patience(loop->site, client->state);

        if (is_slow && (client->state == CLIENT_SENDING || client->state == CLIENT_READING))
            loop->site->service->metrics->cut_off++;
        if (is_slow || has_hung_up(client, now - client->since)) {
            client->state = CLIENT_CUT_OFF;
            shutdown(client->fd, SHUT_RDWR);
        }
    }
}

/* Returns false once the inbox has ended. */
static bool take_connections(struct loop *loop, int inbox)
{
    /* The library wants a peer's address, though nothing here uses one. */
    const struct sockaddr_in peer = {.sin_family = AF_INET};
    ssize_t got;

    for (int fd; (got = read(inbox, &fd, sizeof fd)) == sizeof fd;)
        if (!MHD_add_connection(loop->daemon, fd, (const struct sockaddr *)&peer, sizeof peer))
            door_count_out(&loop->site->door, loop->number);
    return got != 0;
}

/* We wait here and not in the library, whose wait can sleep on a full batch of events. */
void loop_serve(struct loop *loop)
{
    struct pollfd ready[] = {
        {loop->site->door.inboxes[loop->number].ends[0], POLLIN, 0},
        {MHD_get_daemon_info(loop->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0},
        {loop->bell, POLLIN, 0},
    };

    for (double next_tick = 0; ready[0].fd >= 0 || !LIST_EMPTY(&loop->clients);) {
        MHD_UNSIGNED_LONG_LONG pause = (unsigned)(TICK_SECONDS * 1000);

        MHD_get_timeout(loop->daemon, &pause);
        poll(ready, COUNT_OF(ready), (int)pause);
        if (ready[0].revents != 0 && !take_connections(loop, ready[0].fd))
            ready[0].fd = -1;
        if (ready[2].revents != 0)
            eventfd_read(loop->bell, &(eventfd_t){0});

        /* What had come by this time is read before anyone is found slow. */
        double now = clock_seconds();

        MHD_run(loop->daemon);
        if (now >= next_tick) {
            cut_off_the_slow(loop, now);
            backlog_expire(&loop->site->backlog);
            next_tick = now + TICK_SECONDS;
        }
    }
}
