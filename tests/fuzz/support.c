#include "tests/fuzz/support.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/archive.h"
#include "common/base/file.h"
#include "common/base/memory.h"

const char *fuzz_path(const void *data, size_t size)
{
    static int fd = -1;
    static char path[32];

    if (fd >= 0)
        close(fd);
    fd = memfd_create("input", MFD_CLOEXEC);
    fuzz_require(write_fully(fd, (struct span){data, size}));
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return path;
}

const char *fuzz_sealed_path(const void *data, size_t size)
{
    void *copy = memcpy(allocate(size + 1, 1), data, size);

    archive_reseal(copy, size);

    const char *path = fuzz_path(copy, size);

    free(copy);
    return path;
}

struct output fuzz_output_open(void)
{
    return output_open(memfd_create("output", MFD_CLOEXEC), "output");
}

struct buffer fuzz_output_close(struct output *out)
{
    struct error err = {0};
    struct buffer written = {0};

    fuzz_require(output_flush(out, &err));

    off_t size = lseek(out->fd, 0, SEEK_CUR);

    fuzz_require(pread(out->fd, buffer_reserve(&written, (size_t)size), (size_t)size, 0) == size);
    written.len = (size_t)size;
    buffer_free(&out->pending);
    close(out->fd);
    return written;
}
