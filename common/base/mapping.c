#include "common/base/mapping.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/notice.h"

static struct mapping *open_mappings;
static pthread_mutex_t open_mappings_lock = PTHREAD_MUTEX_INITIALIZER;

struct mapping *mapping_open(const char *path, struct error *err)
{
    struct opened_file file;

    if (!file_open(&file, path, err))
        return NULL;

    const char *bytes =
        file.size > 0 ? mmap(NULL, file.size, PROT_READ, MAP_PRIVATE, file.fd, 0) : "";

    if (bytes == MAP_FAILED) {
        error_format_errno(err, path, "map");
        close(file.fd);
        return NULL;
    }

    struct mapping *mapping = allocate(1, sizeof *mapping);

    pthread_mutex_lock(&open_mappings_lock);
    *mapping =
        (struct mapping){{bytes, file.size}, string_from(span_of(path)), file, open_mappings};
    open_mappings = mapping;
    pthread_mutex_unlock(&open_mappings_lock);
    return mapping;
}

bool mapping_unchanged(const struct mapping *mapping, struct error *err)
{
    return file_unchanged(&mapping->file, mapping->path, err);
}

void mapping_close(struct mapping *mapping)
{
    struct mapping **link = &open_mappings;

    if (mapping == NULL)
        return;
    pthread_mutex_lock(&open_mappings_lock);
    while (*link != mapping)
        link = &(*link)->next;
    *link = mapping->next;
    pthread_mutex_unlock(&open_mappings_lock);
    file_unmap(mapping->bytes);
    close(mapping->file.fd);
    free(mapping->path);
    free(mapping);
}

/* A fault comes from our own reading of a mapping, never from within the allocator or under the
 * lock, so this may do more than a signal's handler usually can. Any other fault comes again on
 * return, and then has its default effect. */
static void explain_fault(int number, siginfo_t *fault, void *context)
{
    struct error err = {0};

    (void)context;
    pthread_mutex_lock(&open_mappings_lock);
    for (const struct mapping *mapping = open_mappings; mapping != NULL; mapping = mapping->next) {
        if ((uintptr_t)fault->si_addr - (uintptr_t)mapping->bytes.data >= mapping->bytes.len)
            continue;
        if (mapping_unchanged(mapping, &err))
            error_format(&err, mapping->path, 0, "cannot read part of it; check its disk");
        give_up("%s", err.message);
    }
    pthread_mutex_unlock(&open_mappings_lock);
    signal(number, SIG_DFL);
}

void mapping_explain_faults(void)
{
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = explain_fault, .sa_flags = SA_SIGINFO},
              NULL);
}
