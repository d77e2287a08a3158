#include "common/bytes/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"

enum { KEPT_IN_MEMORY = 4 * 1024 * 1024 };

bool temporary_open(struct source *file, struct error *err)
{
    const char *given = getenv("TMPDIR");
    const char *folder = given != NULL && given[0] != '\0' ? given : "/tmp";
    char *path = string_printf("%s/bronca-XXXXXX", folder);
    int fd = mkostemp(path, O_CLOEXEC);
    bool ok = (fd >= 0 && unlink(path) == 0) || error_errno(err, folder, "make a temporary file");

    free(path);
    file->fd = fd;
    file->name = folder;
    return ok;
}

static bool spill(struct source *file, struct error *err)
{
    struct span lines = buffer_span(&file->block);

    file->block.len = 0;
    return (file->name != NULL || temporary_open(file, err))
        && (write_fully(file->fd, lines) || error_errno(err, file->name, "write"));
}

bool spool_add(struct spool *spool, struct span lines, struct error *err)
{
    buffer_put(&spool->file.block, lines);
    return spool->file.block.len < KEPT_IN_MEMORY || spill(&spool->file, err);
}

static bool rewind_spool(struct spool *spool, struct error *err)
{
    struct source *file = &spool->file;

    spool->replaying = true;
    file->ended = file->name == NULL;
    return file->ended
        || (spill(file, err)
            && (lseek(file->fd, 0, SEEK_SET) == 0 || error_errno(err, file->name, "read")));
}

bool spool_next(struct spool *spool, struct span *line, struct error *err)
{
    struct source *file = &spool->file;

    if (!spool->replaying && !rewind_spool(spool, err))
        return false;
    for (size_t searched = 0;;) {
        struct span unread = source_unread(file);
        const char *end = memchr(unread.data + searched, '\n', unread.len - searched);

        if (end != NULL) {
            *line = span_between(unread.data, end);
            file->taken += line->len + 1;
            return true;
        }
        searched = unread.len;
        if (file->ended || !source_fill(file, err))
            return false;
    }
}

void spool_free(struct spool *spool)
{
    source_close(&spool->file);
    *spool = (struct spool){0};
}
