#include "common/server/door.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/server/limits.h"

enum { MAX_LEAVING = 64, LEAVING_SECONDS = 2, TICK_MILLISECONDS = 50 };
enum { LISTENER, LEAVING_PIPE, FIRST_LEAVING };

struct watch {
    struct pollfd fds[FIRST_LEAVING + MAX_LEAVING];
    double deadlines[FIRST_LEAVING + MAX_LEAVING];
    size_t count;
};

/* Returns how many of the wanted connections the limit on open files leaves room for. */
static size_t make_room(size_t wanted, size_t nthreads)
{
    size_t others = 2 * MAX_LEAVING + 32 + 6 * nthreads;
    struct rlimit files;

    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted + others)
        return wanted;
    files.rlim_cur = files.rlim_max < wanted + others ? files.rlim_max : wanted + others;
    if (setrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur == wanted + others)
        return wanted;
    wanted = files.rlim_cur > 2 * others ? files.rlim_cur - others : files.rlim_cur / 2;
    notice("the limit on open files leaves room for %zu connections; raise it with ulimit -n",
           wanted);
    return wanted;
}

bool door_open(struct door *door, int listener, size_t limit, size_t ninboxes,
               struct metrics *metrics, struct error *err)
{
    *door = (struct door){listener, make_room(limit, ninboxes), metrics,
                          allocate(ninboxes, sizeof *door->inboxes), .leaving = {-1, -1}};
    if (pipe2(door->leaving, O_CLOEXEC | O_NONBLOCK) != 0)
        return error_errno(err, NULL, "make a pipe");
    for (; door->ninboxes < ninboxes; door->ninboxes++)
        if (pipe2(door->inboxes[door->ninboxes].ends, O_CLOEXEC | O_NONBLOCK) != 0)
            return error_errno(err, NULL, "make a pipe");
    return true;
}

static void close_once(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void stop_accepting(struct door *door)
{
    close_once(&door->listener);
    for (size_t i = 0; i < door->ninboxes; i++)
        close_once(&door->inboxes[i].ends[1]);
}

void door_close(struct door *door)
{
    stop_accepting(door);
    for (size_t i = 0; i < door->ninboxes; i++)
        close_once(&door->inboxes[i].ends[0]);
    close_once(&door->leaving[0]);
    close_once(&door->leaving[1]);
    free(door->inboxes);
}

bool door_is_crowded(const struct door *door)
{
    return door->metrics->connections >= door->limit - door->limit / 10;
}

void door_count_out(struct door *door, size_t inbox)
{
    door->inboxes[inbox].nconnections--;
    door->metrics->connections--;
}

void door_see_off(struct door *door, int fd)
{
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);

    if (copy >= 0 && write(door->leaving[1], &copy, sizeof copy) != sizeof copy)
        close(copy);
}

static void watch_leave(struct watch *watch, int fd)
{
    if (watch->count == COUNT_OF(watch->fds)) {
        close(fd);
        return;
    }
    shutdown(fd, SHUT_WR);
    watch->fds[watch->count] = (struct pollfd){fd, POLLIN, 0};
    watch->deadlines[watch->count++] = clock_seconds() + LEAVING_SECONDS;
}

static void watch_leaving(struct door *door, struct watch *watch)
{
    static char unwanted[64 * 1024];
    double now = clock_seconds();

    for (size_t i = watch->count; i-- > FIRST_LEAVING;) {
        struct pollfd *leaving = &watch->fds[i];

        if (now < watch->deadlines[i]
            && (leaving->revents == 0
                || recv(leaving->fd, unwanted, sizeof unwanted, MSG_DONTWAIT | MSG_TRUNC) > 0))
            continue;
        close(leaving->fd);
        *leaving = watch->fds[--watch->count];
        watch->deadlines[i] = watch->deadlines[watch->count];
    }
    for (int fd; read(door->leaving[0], &fd, sizeof fd) == sizeof fd;)
        watch_leave(watch, fd);
}

static void turn_away(struct door *door, struct watch *watch, int fd)
{
    static const char refusal[] =
        "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 1\r\n"
        "Content-Type: application/json\r\nContent-Length: 79\r\n\r\n"
        "{\"error\":{\"code\":503,\"message\":\"too many "
        "connections\",\"status\":\"UNAVAILABLE\"}}\n";

    door->metrics->turned_away++;
    send(fd, refusal, sizeof refusal - 1, MSG_NOSIGNAL);
    watch_leave(watch, fd);
}

static bool let_in(struct door *door, int fd)
{
    size_t least = 0;

    if (door->metrics->connections >= door->limit)
        return false;
    for (size_t i = 1; i < door->ninboxes; i++)
        if (door->inboxes[i].nconnections < door->inboxes[least].nconnections)
            least = i;
    door->metrics->connections++;
    door->inboxes[least].nconnections++;
    if (write(door->inboxes[least].ends[1], &fd, sizeof fd) == sizeof fd)
        return true;
    door_count_out(door, least);
    return false;
}

/* Takes those that are waiting, but not for ever. */
static void accept_waiting(struct door *door, struct watch *watch)
{
    for (int i = 0; i < SOMAXCONN; i++) {
        int fd = accept4(door->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

        if (fd >= 0 && !let_in(door, fd))
            turn_away(door, watch, fd);
        if (fd >= 0 || errno == ECONNABORTED)
            continue;
        /* Out of files or memory, the listener stays ready, and we would spin. */
        if (errno != EAGAIN)
            poll(NULL, 0, TICK_MILLISECONDS);
        return;
    }
}

void door_keep(struct door *door)
{
    struct watch watch = {
        .fds = {{door->listener, POLLIN, 0}, {door->leaving[0], POLLIN, 0}},
        .count = FIRST_LEAVING,
    };

    for (bool more = true; more || watch.count > FIRST_LEAVING;) {
        bool shut = door->shut;

        more = door->listener >= 0 || door->metrics->connections > 0;
        poll(watch.fds, watch.count, more || watch.count > FIRST_LEAVING ? TICK_MILLISECONDS : 0);
        watch_leaving(door, &watch);
        if (door->listener >= 0 && (watch.fds[LISTENER].revents != 0 || shut))
            accept_waiting(door, &watch);
        if (shut) {
            stop_accepting(door);
            watch.fds[LISTENER].fd = -1;
        }
    }
}
