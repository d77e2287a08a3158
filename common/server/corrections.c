#include "common/server/corrections.h"

#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/number.h"
#include "common/base/quote.h"
#include "common/learning/core/result.h"

static bool append_locked(int fd, const char *path, struct span line, struct error *err)
{
    off_t size = lseek(fd, 0, SEEK_END);
    char first = '{', last = '\n';

    if (size < 0
        || (size > 0 && (pread(fd, &first, 1, 0) < 0 || pread(fd, &last, 1, size - 1) < 0)))
        return error_errno(err, path, "read");
    if (first != '{')
        return error_at(err, path, 0, "not a file of corrections, in JSON Lines; name a new file");
    /* An editor may have left the last line open. */
    if ((last == '\n' || write_fully(fd, SPAN("\n"))) && write_fully(fd, line)
        && fdatasync(fd) == 0)
        return true;
    error_format_errno(err, path, "write");
    return ftruncate(fd, size) == 0 ? false : error_errno(err, path, "remove half a line");
}

static bool append(const char *path, struct span line, struct error *err)
{
    int fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600);

    if (fd < 0)
        return error_errno(err, path, "open");

    bool ok = flock(fd, LOCK_EX) == 0 ? append_locked(fd, path, line, err)
                                      : error_errno(err, path, "lock");

    close(fd);
    return ok;
}

bool corrections_check(const char *path, struct error *err)
{
    return append(path, SPAN(""), err);
}

static void put_label(struct buffer *line, const char *head, double value)
{
    struct buffer column = {0};

    buffer_printf(&column, "label%s%s", head[0] != '\0' ? "." : "", head);
    buffer_putc(line, ',');
    quote_json(line, buffer_span(&column));
    buffer_putc(line, ':');
    if (isnan(value))
        buffer_puts(line, "null");
    else
        buffer_put_number(line, value, SCORE_DECIMALS);
    buffer_free(&column);
}

bool corrections_append(const char *path, struct span text, const struct bronca_model *model,
                        const double *labels, struct error *err)
{
    struct buffer line = {0};

    buffer_puts(&line, "{\"text\":");
    quote_json(&line, text);
    for (size_t head = 0; head < bronca_head_count(model); head++)
        put_label(&line, bronca_head_name(model, head), labels[head]);
    buffer_puts(&line, "}\n");

    bool ok = append(path, buffer_span(&line), err);

    buffer_free(&line);
    return ok;
}
