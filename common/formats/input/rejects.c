#include "common/formats/input/rejects.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/formats/stream/escape.h"

#define HEADER "file\tline\treason\trecord\n"

static bool holds_rejects(const char *path, struct error *err)
{
    struct span contents;

    if (!file_map(path, &contents, err))
        return false;

    bool ok = span_starts(contents, HEADER)
        || error_at(err, path, 1, "this file holds something else; give --rejects a new name");

    file_unmap(contents);
    return ok;
}

static bool write_out(struct output *file, struct error *err)
{
    return output_commit(file, err) && output_flush(file, err);
}

bool rejects_open(struct rejects *rejects, const char *path, struct error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    struct stat status;

    if (fd < 0)
        return error_errno(err, path, "open");
    rejects->file = output_open(fd, path);
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
        return holds_rejects(path, err);
    buffer_puts(&rejects->file.pending, HEADER);
    return write_out(&rejects->file, err);
}

bool rejects_add(struct rejects *rejects, struct input *in, struct error *err)
{
    struct buffer *row = &rejects->file.pending;
    struct span piece;

    rejects->count++;
    cell_put(row, span_of(in->name));
    buffer_printf(row, "\t%zu\t", in->line_number);
    cell_put(row, span_of(in->reason.message));
    buffer_putc(row, '\t');
    cell_put(row, in->record);
    while (reader_rest(in, &piece)) {
        cell_put(row, piece);
        if (!write_out(&rejects->file, err))
            return false;
    }
    buffer_putc(row, '\n');
    return write_out(&rejects->file, err);
}

void rejects_close(struct rejects *rejects)
{
    if (rejects->file.name != NULL)
        close(rejects->file.fd);
    buffer_free(&rejects->file.pending);
}
