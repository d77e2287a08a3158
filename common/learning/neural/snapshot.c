#include "common/learning/neural/snapshot.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/base/archive.h"
#include "common/base/memory.h"
#include "common/base/notice.h"

static const struct archive_kind SNAPSHOT = {
    .name = "a training snapshot", .version = 1, .cure = "training starts afresh"};

/* Snapshots are large, and one that has waited this long was given up. */
static const double MOST_SECONDS_KEPT = 7 * 24 * 3600;

void snapshot_add(struct snapshot *snapshot, void *data, size_t size)
{
    snapshot->parts[snapshot->nparts++] = (struct snapshot_part){data, size};
}

char *snapshot_path(uint64_t key)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

    if (cache != NULL && cache[0] == '/')
        return string_printf("%s/bronca/%016" PRIx64 ".snapshot", cache, key);
    if (home != NULL && home[0] == '/')
        return string_printf("%s/.cache/bronca/%016" PRIx64 ".snapshot", home, key);
    return NULL;
}

struct part_name {
    char text[24];
};

static struct part_name name_of(size_t part)
{
    struct part_name name;

    snprintf(name.text, sizeof name.text, "%zu", part);
    return name;
}

bool snapshot_restore(struct snapshot *snapshot)
{
    struct archive archive;
    struct error err = {0};
    size_t count = 0;

    if (snapshot->path == NULL || access(snapshot->path, F_OK) != 0)
        return false;
    if (!archive_open(&archive, &SNAPSHOT, snapshot->path, &err)) {
        notice("%s", err.message);
        return false;
    }
    for (; count < snapshot->nparts; count++) {
        struct snapshot_part part = snapshot->parts[count];
        const void *saved = archive_exactly(&archive, name_of(count).text, 1, part.size, &err);

        if (saved == NULL)
            break;
        if (part.size > 0)
            memcpy(part.data, saved, part.size);
    }
    archive_close(&archive);
    snapshot->exists = true;
    return count > 0;
}

static void remove_old_ones(const char *folder)
{
    char *pattern = string_printf("%s/????????????????.snapshot", folder);
    glob_t found = {0};
    struct stat status;

    if (glob(pattern, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (stat(found.gl_pathv[i], &status) == 0
                && difftime(time(NULL), status.st_mtime) > MOST_SECONDS_KEPT)
                unlink(found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
}

/* The weights may reveal the posts, so the folder is the user's alone. */
static void prepare_folder(char *path)
{
    for (char *slash = path + 1; (slash = strchr(slash, '/')) != NULL; *slash++ = '/') {
        bool is_last = strchr(slash + 1, '/') == NULL;

        *slash = '\0';
        mkdir(path, S_IRWXU);
        if (is_last)
            remove_old_ones(path);
    }
}

void snapshot_take(struct snapshot *snapshot, size_t nparts)
{
    struct archive_writer writer = {0};
    struct error err = {0};

    if (snapshot->path == NULL)
        return;
    if (!snapshot->exists)
        prepare_folder(snapshot->path);
    for (size_t i = 0; i < nparts; i++)
        archive_add(&writer, name_of(i).text, snapshot->parts[i].data, snapshot->parts[i].size);
    if (archive_save(&writer, &SNAPSHOT, snapshot->path, &err)) {
        snapshot->exists = true;
        return;
    }
    notice("%s; if training is interrupted, it cannot resume from here", err.message);
    snapshot->path = NULL;
}
