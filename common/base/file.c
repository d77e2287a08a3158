#include "common/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"

static const char DESCRIPTORS[] = "/proc/self/fd";

enum { HUGE_PAGE = 2 << 20 };

static bool look_at(struct opened_file *file, const char *path, struct error *err)
{
    struct stat status;

    if (fstat(file->fd, &status) != 0)
        return error_errno(err, path, "read");
    file->size = (size_t)status.st_size;
    file->modified = status.st_mtim;
    return S_ISREG(status.st_mode)
        || error_at(err, path, 0, "%s; name a regular file",
                    S_ISDIR(status.st_mode) ? "a directory" : "a pipe or a device");
}

bool file_open(struct opened_file *file, const char *path, struct error *err)
{
    /* Without O_NONBLOCK, a named pipe would hang here instead of being refused. */
    *file = (struct opened_file){.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file->fd < 0)
        return error_errno(err, path, "open");
    if (look_at(file, path, err))
        return true;
    close(file->fd);
    return false;
}

static bool was_changed(const char *path, struct error *err)
{
    return error_at(err, path, 0,
                    "changed while in use; run this again, and replace such a file with mv, not "
                    "by writing over it");
}

bool file_unchanged(const struct opened_file *file, const char *path, struct error *err)
{
    struct opened_file now = {.fd = file->fd};

    return look_at(&now, path, err)
        && ((now.size == file->size && now.modified.tv_sec == file->modified.tv_sec
             && now.modified.tv_nsec == file->modified.tv_nsec)
            || was_changed(path, err));
}

static bool read_fully(int fd, char *bytes, size_t len, const char *path, struct error *err)
{
    for (size_t done = 0; done < len;) {
        ssize_t got = read(fd, bytes + done, len - done);

        if (got == 0)
            return was_changed(path, err);
        if (got < 0 && errno != EINTR)
            return error_errno(err, path, "read");
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

static bool copy_start(const struct opened_file *file, size_t len, const char *path,
                       struct span *contents, struct error *err)
{
    char *copy = mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (copy == MAP_FAILED)
        return error_errno(err, path, "read");
    /* Only a hint, but on small pages the faults take longer than the copying. */
    if (len >= HUGE_PAGE)
        madvise(copy, len, MADV_HUGEPAGE);
    if (!read_fully(file->fd, copy, len, path, err) || !file_unchanged(file, path, err)) {
        munmap(copy, len);
        return false;
    }
    *contents = (struct span){copy, len};
    return true;
}

bool file_map_start(const char *path, size_t most, struct span *contents, struct error *err)
{
    struct opened_file file;

    if (!file_open(&file, path, err))
        return false;
    *contents = SPAN("");

    size_t len = file.size < most ? file.size : most;
    bool ok = len == 0 || copy_start(&file, len, path, contents, err);

    close(file.fd);
    return ok;
}

bool file_map(const char *path, struct span *contents, struct error *err)
{
    return file_map_start(path, SIZE_MAX, contents, err);
}

void file_unmap(struct span contents)
{
    if (contents.len > 0)
        munmap((void *)contents.data, contents.len);
}

bool write_fully(int fd, struct span bytes)
{
    while (bytes.len > 0) {
        ssize_t written = write(fd, bytes.data, bytes.len);

        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            bytes = span_after(bytes, (size_t)written);
    }
    return true;
}

static bool is_special(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

/* A file without a name goes with its process, however that ends. */
static int open_nameless(struct replacement *file)
{
    char *copy = string_from(span_of(file->target));
    int fd = access(DESCRIPTORS, F_OK) == 0
        ? open(dirname(copy), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)
        : -1;

    free(copy);
    file->nameless = fd >= 0;
    if (file->nameless)
        file->temporary = string_printf("%s/%d", DESCRIPTORS, fd);
    return fd;
}

static int open_temporary(struct replacement *file)
{
    struct stat old;
    bool exists = stat(file->target, &old) == 0;
    mode_t mask = umask(0);

    umask(mask);
    if (exists && S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return -1;
    }
    int fd = open_nameless(file);

    /* Some file systems, such as NFS, have no nameless files. */
    if (fd < 0) {
        file->temporary = string_printf("%s.partial-XXXXXX", file->target);
        fd = mkostemp(file->temporary, O_CLOEXEC);
    }
    /* A private model stays private; file systems without modes may refuse, harmlessly. */
    if (fd >= 0)
        fchmod(fd, exists ? old.st_mode & 0777 : 0666 & ~mask);
    return fd;
}

bool replacement_open(struct replacement *file, const char *path, struct error *err)
{
    *file = (struct replacement){.name = path, .target = realpath(path, NULL)};
    if (file->target == NULL)
        file->target = string_from(span_of(path));
    file->fd = is_special(path) ? open(path, O_WRONLY | O_CLOEXEC) : open_temporary(file);
    if (file->fd >= 0)
        return true;
    error_format_errno(err, path, "write");
    free(file->target);
    free(file->temporary);
    return false;
}

bool replacement_write(struct replacement *file, struct span bytes, struct error *err)
{
    return write_fully(file->fd, bytes) || error_errno(err, file->name, "write");
}

/* A link cannot replace a file, so the finished one has a name of its own for an instant. */
static bool give_name(struct replacement *file)
{
    struct stat status;

    if (fstat(file->fd, &status) != 0)
        return false;
    char *name = string_printf("%s.partial-%ju", file->target, (uintmax_t)status.st_ino);

    if (linkat(AT_FDCWD, file->temporary, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0) {
        free(name);
        return false;
    }
    free(file->temporary);
    file->temporary = name;
    file->nameless = false;
    return true;
}

static bool commit(struct replacement *file)
{
    return fsync(file->fd) == 0 && (!file->nameless || give_name(file))
        && rename(file->temporary, file->target) == 0;
}

bool replacement_close(struct replacement *file, bool keep, struct error *err)
{
    if (file->temporary != NULL) {
        if (keep && !commit(file))
            keep = error_errno(err, file->name, "write");
        if (!keep && !file->nameless)
            unlink(file->temporary);
    }
    close(file->fd);
    free(file->target);
    free(file->temporary);
    return keep;
}

bool file_can_replace(const char *path, struct error *err)
{
    struct replacement trial;

    return is_special(path)
        || (replacement_open(&trial, path, err) && !replacement_close(&trial, false, err));
}
