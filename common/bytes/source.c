#include "common/bytes/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/bytes/output.h"

enum { READ_SIZE = 128 * 1024 };

static bool are_one_file(int a, int b)
{
    struct stat first, second;

    return a != b && fstat(a, &first) == 0 && S_ISREG(first.st_mode) && fstat(b, &second) == 0
        && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool source_open(struct source *source, const char *path, struct output *tied, struct error *err)
{
    *source = (struct source){.fd = STDIN_FILENO, .name = "stdin", .tied = tied};
    if (path != NULL && strcmp(path, "-") != 0) {
        source->name = path;
        source->fd = open(path, O_RDONLY | O_CLOEXEC);
        if (source->fd < 0)
            return error_errno(err, path, "open");
    }
    /* A filter that appended to its own input would read on until the disk was full. */
    return tied == NULL || !are_one_file(source->fd, tied->fd)
        || error_at(err, source->name, 0, "this file is also the output; write to another");
}

void source_close(struct source *source)
{
    if (source->fd > STDIN_FILENO)
        close(source->fd);
    buffer_free(&source->block);
}

bool source_await(const struct source *source, int milliseconds)
{
    return poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, milliseconds) > 0;
}

bool source_is_idle(const struct source *source)
{
    enum { MILLISECONDS = 1000 };

    return !source_await(
        source, source->rows_come_whole && source_unread(source).len > 0 ? MILLISECONDS : 0);
}

char *source_make_room(struct source *source, size_t room)
{
    struct buffer *block = &source->block;

    if (source->taken > 0) {
        block->len -= source->taken;
        memmove(block->data, block->data + source->taken, block->len);
        source->taken = 0;
    }
    return buffer_reserve(block, room + SOURCE_SLACK);
}

void source_filled_to(struct source *source, char *end)
{
    memset(end, 0, SOURCE_SLACK);
    source->block.len = (size_t)(end - source->block.data);
}

bool source_fill(struct source *source, struct error *err)
{
    struct output *tied = source->tied;

    if (tied != NULL && (tied->committed > 0 || tied->unsettled) && source_is_idle(source)
        && !output_flush(tied, err))
        return false;

    char *room = source_make_room(source, READ_SIZE);
    ssize_t count;

    /* EAGAIN: some runtimes hand their children a descriptor that does not block. */
    while ((count = read(source->fd, room, READ_SIZE)) < 0) {
        if (errno != EINTR && errno != EAGAIN)
            return error_errno(err, source->name, "read");
        source_await(source, -1);
    }
    source_filled_to(source, room + count);
    source->ended = count == 0;
    return true;
}
