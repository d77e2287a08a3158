#include "common/bytes/output.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/parallel.h"
#include "common/base/utf8.h"
#include "common/bytes/courier.h"

/* The most that Linux grants without privilege. With the default 64 KB, stages that share a
 * core would take turns every few dozen rows. */
enum { PIPE_CAPACITY = 1024 * 1024 };

struct output output_open(int fd, const char *name)
{
    fcntl(fd, F_SETPIPE_SZ, PIPE_CAPACITY); /* fails harmlessly on anything but a pipe */
    return (struct output){.fd = fd, .name = name, .guarded = isatty(fd)};
}

void output_write_behind(struct output *out)
{
    if (!out->guarded && parallel_cores() > 1)
        out->courier = courier_start(out->fd);
}

bool output_send_block(struct output *out, struct error *err)
{
    if (out->courier == NULL)
        return output_flush(out, err);
    /* Each handing over wakes a thread, so it waits for a larger block. */
    if (out->committed < PIPE_CAPACITY / 4)
        return true;
    out->committed = 0;
    return courier_send(out->courier, &out->pending) || error_errno(err, out->name, "write");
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

bool output_flush(struct output *out, struct error *err)
{
    size_t whole = out->committed;

    if (out->courier != NULL && !courier_wait(out->courier))
        return error_errno(err, out->name, "write");
    if (whole == 0)
        return true;
    bool ok = (out->guarded ? write_guarded : write_fully)(out->fd,
                                                           (struct span){out->pending.data, whole})
        || error_errno(err, out->name, "write");

    out->committed = 0;
    out->pending.len -= whole;
    memmove(out->pending.data, out->pending.data + whole, out->pending.len);
    return ok;
}

static void release(struct output *out)
{
    courier_stop(out->courier);
    out->courier = NULL;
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
    struct stat status;

    if (output_flush(out, &second_failure) && fstat(out->fd, &status) == 0
        && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        dprintf(out->fd, "\\!%s", program);
    release(out);
}
