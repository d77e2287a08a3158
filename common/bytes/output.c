#include "common/bytes/output.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/utf8.h"

/* The most that Linux grants without privilege. With the default 64 KB, stages that share a
 * core would take turns every few dozen rows. */
enum { PIPE_CAPACITY = 1024 * 1024 };

struct output output_open(int fd, const char *name)
{
    fcntl(fd, F_SETPIPE_SZ, PIPE_CAPACITY); /* fails harmlessly on anything but a pipe */
    return (struct output){.fd = fd, .name = name, .guarded = isatty(fd)};
}

/* A post could otherwise clear the screen, or write over the verdict beside it. */
static bool write_guarded(int fd, struct span text)
{
    struct buffer shown = {0};
    size_t start = 0;

    for (size_t i = 0; i < text.len; i++) {
        struct span rest = span_after(text, i);

        if (rest.data[0] == '\t' || rest.data[0] == '\n' || span_starts(rest, "\r\n")) {
            utf8_put_printable(&shown, span_between(text.data + start, rest.data));
            buffer_putc(&shown, rest.data[0]);
            start = i + 1;
        }
    }
    utf8_put_printable(&shown, span_after(text, start));

    bool ok = write_fully(fd, buffer_span(&shown));

    buffer_free(&shown);
    return ok;
}

static bool write_both(int fd, struct span first, struct span second)
{
    struct iovec parts[] = {{(void *)first.data, first.len}, {(void *)second.data, second.len}};
    ssize_t result = first.len + second.len > 0 ? writev(fd, parts, 2) : 0;
    size_t done = result > 0 ? (size_t)result : 0, of_first = done < first.len ? done : first.len;

    /* These two finish a short write, and meet again whatever made one fail. */
    return write_fully(fd, span_after(first, of_first))
        && write_fully(fd, span_after(second, done - of_first));
}

bool output_write(struct output *out, struct span records, bool idle, struct error *err)
{
    struct span owed = {"\n", out->unsettled};

    if (records.len == 0 && !idle)
        return true;
    out->unsettled = !idle && !out->guarded && span_ends(records, "\n");
    if (out->outlet != NULL)
        return out->outlet->take(out->outlet, records, idle, err);
    records.len -= out->unsettled;
    return (out->guarded ? write_guarded(out->fd, records) : write_both(out->fd, owed, records))
        || error_errno(err, out->name, "write");
}

static bool send_committed(struct output *out, bool idle, struct error *err)
{
    size_t whole = out->committed;

    buffer_reserve(&out->pending, OUTLET_SLACK);
    bool ok = output_write(out, (struct span){out->pending.data, whole}, idle, err);

    out->committed = 0;
    out->pending.len -= whole;
    memmove(out->pending.data, out->pending.data + whole, out->pending.len);
    return ok;
}

bool output_send_block(struct output *out, struct error *err)
{
    return send_committed(out, false, err);
}

bool output_flush(struct output *out, struct error *err)
{
    return send_committed(out, true, err);
}

static void release(struct output *out)
{
    out->committed = 0;
    buffer_free(&out->pending);
}

bool output_finish(struct output *out, struct error *err)
{
    out->committed = out->pending.len;
    bool ok = output_flush(out, err);

    release(out);
    return ok;
}

void output_abandon(struct output *out, const char *program)
{
    struct error second_failure = {0};

    if (output_flush(out, &second_failure))
        output_mark_failure(out->fd, program);
    release(out);
}

void output_mark_failure(int fd, const char *program)
{
    enum { MILLISECONDS = 1000 }; /* a reader that has stalled must not keep us alive */
    struct stat status;

    if (fstat(fd, &status) == 0
        && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)
            || (S_ISREG(status.st_mode) && status.st_size > 0 && !(fcntl(fd, F_GETFL) & O_APPEND)))
        && poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, MILLISECONDS) > 0)
        write_both(fd, SPAN("\\!"), span_of(program));
}
