#include "common/tools/pipeline/staging.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"

enum { OPEN_FOLDERS = 16 };

bool staging_open(struct staging *staging, const char *folder, struct error *err)
{
    char *path = string_printf("%s/.partial-XXXXXX", folder);
    bool ok = true;

    *staging = (struct staging){.folder = folder};
    for (char *slash = path; ok && (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) == 0)
            strings_add(&staging->created, path);
        else
            ok = errno == EEXIST || error_errno(err, path, "make the folder");
    }
    if (ok && (mkdtemp(path) != NULL || error_errno(err, folder, "write there")))
        staging->path = path;
    else
        free(path);
    return staging->path != NULL;
}

static bool move_up(const struct staging *staging, const char *name, struct error *err)
{
    char *from = string_printf("%s/%s", staging->path, name);
    char *to = string_printf("%s/%s", staging->folder, name);
    bool ok = rename(from, to) == 0 || (errno == ENOENT && (unlink(to) == 0 || errno == ENOENT))
        || error_errno(err, to, "replace");

    free(from);
    free(to);
    return ok;
}

static int is_not_hidden(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

bool staging_commit(const struct staging *staging, const char *const *outdated, struct error *err)
{
    struct dirent **entries = NULL;
    bool ok = true;

    for (; ok && *outdated != NULL; outdated++)
        ok = move_up(staging, *outdated, err);

    int count = scandir(staging->path, &entries, is_not_hidden, NULL);

    if (count < 0)
        return error_errno(err, staging->path, "read");
    for (int i = 0; i < count; i++) {
        ok = ok && move_up(staging, entries[i]->d_name, err);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void staging_close(struct staging *staging)
{
    if (staging->path != NULL)
        nftw(staging->path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    for (size_t i = staging->created.count; i-- > 0;)
        rmdir(staging->created.items[i]);
    strings_free(&staging->created);
    free(staging->path);
    *staging = (struct staging){0};
}
