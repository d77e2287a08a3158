#include "common/tools/pipeline/staging.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/memory.h"

#define PARTIAL ".partial-"
#define READY ".results-" /* as long as PARTIAL */
#define UNIQUE "XXXXXX"
#define GONE ".gone-" /* an empty staged file that asks for its namesake to be removed */

enum { OPEN_FOLDERS = 16 };

static int open_folder(int parent, const char *path)
{
    return openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Held while results move, and while a hidden folder is not yet locked itself. Closing releases
 * it. Where the file system has no locks, we carry on without. */
static int lock_folder(const char *folder)
{
    int fd = open_folder(AT_FDCWD, folder);

    if (fd >= 0)
        flock(fd, LOCK_EX);
    return fd;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

struct listing {
    struct dirent **entries;
    int count; /* negative if the folder could not be read */
};

static int models_first(const struct dirent **a, const struct dirent **b)
{
    return span_ends(span_of((*b)->d_name), "model") - span_ends(span_of((*a)->d_name), "model");
}

static struct listing list_folder(const char *path, int (*wanted)(const struct dirent *))
{
    struct listing listing = {0};

    listing.count = scandir(path, &listing.entries, wanted, models_first);
    return listing;
}

static void listing_free(struct listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free(listing->entries);
}

static int is_result(const struct dirent *entry)
{
    return entry->d_name[0] != '.' || span_starts(span_of(entry->d_name), GONE);
}

static const char *result_name(const struct dirent *entry)
{
    return entry->d_name + (entry->d_name[0] == '.' ? strlen(GONE) : 0);
}

/* Cut short anywhere, this may be done again. The first model is replaced in one step, so that a
 * program that starts meanwhile still finds one. */
static bool move_up(const char *ready, const char *folder, struct error *err)
{
    struct listing staged = list_folder(ready, is_result);
    int from = open_folder(AT_FDCWD, ready), to = open_folder(AT_FDCWD, folder);
    bool ok = staged.count >= 0;

    for (int i = staged.count - 1; ok && i >= 0; i--)
        if (i > 0 || staged.entries[i]->d_name[0] == '.')
            ok = unlinkat(to, result_name(staged.entries[i]), 0) == 0 || errno == ENOENT;
    for (int i = 0; ok && i < staged.count; i++)
        if (staged.entries[i]->d_name[0] != '.')
            ok = renameat(from, staged.entries[i]->d_name, to, staged.entries[i]->d_name) == 0;
    if (ok)
        remove_tree(ready);
    else
        error_format_errno(err, folder, "replace the results");
    close(from);
    close(to);
    listing_free(&staged);
    return ok;
}

static int is_staging_name(const struct dirent *entry)
{
    struct span name = span_of(entry->d_name);

    return name.len == strlen(PARTIAL UNIQUE)
        && (span_starts(name, PARTIAL) || span_starts(name, READY));
}

static void remove_if_abandoned(const char *partial)
{
    int fd = open(partial, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        remove_tree(partial);
    close(fd);
}

/* The caller holds the folder's lock. */
static bool recover(const char *folder, struct error *err)
{
    struct listing found = list_folder(folder, is_staging_name);
    bool ok = true;

    for (int i = 0; ok && i < found.count; i++) {
        char *path = string_printf("%s/%s", folder, found.entries[i]->d_name);

        if (span_starts(span_of(found.entries[i]->d_name), READY))
            ok = move_up(path, folder, err);
        else
            remove_if_abandoned(path);
        free(path);
    }
    listing_free(&found);
    return ok;
}

bool staging_recover(const char *folder, struct error *err)
{
    int lock = lock_folder(folder);

    if (lock < 0)
        return true;

    bool ok = recover(folder, err);

    close(lock);
    return ok;
}

static void remove_created(const struct staging *staging)
{
    for (size_t i = staging->created.count; i-- > 0;)
        rmdir(staging->created.items[i]);
}

/* The watcher gets our lock only once we are dead. In a session of its own, it is spared by a
 * signal to our group. If it cannot start, the next run does its work. */
static void start_watcher(struct staging *staging)
{
    int awaited = open_folder(AT_FDCWD, staging->path);
    struct error unheard = {0};

    staging->watcher = fork();
    if (staging->watcher != 0) {
        close(awaited);
        return;
    }
    setsid();
    close(staging->lock);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        close(fd);
    if (flock(awaited, LOCK_EX) == 0 && close(awaited) == 0
        && staging_recover(staging->folder, &unheard))
        remove_created(staging);
    _exit(EXIT_SUCCESS);
}

static bool make_folders(struct staging *staging, char *path, struct error *err)
{
    bool ok = true;

    for (char *slash = path; ok && (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) == 0)
            strings_add(&staging->created, path);
        else
            ok = errno == EEXIST || error_errno(err, path, "make the folder");
    }
    return ok;
}

bool staging_open(struct staging *staging, const char *folder, struct error *err)
{
    char *path = string_printf("%s/" PARTIAL UNIQUE, folder);

    *staging = (struct staging){.folder = folder, .lock = -1};

    bool ok = make_folders(staging, path, err);
    int folder_lock = ok ? lock_folder(folder) : -1;

    ok = ok && recover(folder, err)
        && (mkdtemp(path) != NULL || error_errno(err, folder, "write there"));
    if (ok) {
        staging->path = path;
        staging->lock = lock_folder(path);
    } else {
        free(path);
    }
    if (folder_lock >= 0)
        close(folder_lock);
    if (ok)
        start_watcher(staging);
    return ok;
}

static bool mark_outdated(const struct staging *staging, const char *name, struct error *err)
{
    char *mark = string_printf(GONE "%s", name);
    int fd = -1;
    bool ok = faccessat(staging->lock, name, F_OK, 0) == 0
        || (fd = openat(staging->lock, mark, O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) >= 0
        || error_errno(err, staging->folder, "write there");

    if (fd >= 0)
        close(fd);
    free(mark);
    return ok;
}

/* Whatever could make the move fail, or leave an empty file after a power cut, is seen to first. */
static bool prepare_result(const struct staging *staging, const struct dirent *entry,
                           struct error *err)
{
    char *target = string_printf("%s/%s", staging->folder, result_name(entry));
    int fd = openat(staging->lock, entry->d_name, O_RDONLY | O_CLOEXEC);
    struct stat old;
    bool ok = (fd >= 0 && fsync(fd) == 0) || error_errno(err, target, "write");

    if (ok && lstat(target, &old) == 0 && S_ISDIR(old.st_mode))
        ok = error_at(err, target, 0, "a folder is in the way of this result; move it");
    if (fd >= 0)
        close(fd);
    free(target);
    return ok;
}

static bool prepare_results(const struct staging *staging, const char *const *outdated,
                            struct error *err)
{
    for (; *outdated != NULL; outdated++)
        if (!mark_outdated(staging, *outdated, err))
            return false;

    struct listing staged = list_folder(staging->path, is_result);
    bool ok = staged.count >= 0 || error_errno(err, staging->path, "read");

    for (int i = 0; ok && i < staged.count; i++)
        ok = prepare_result(staging, staged.entries[i], err);
    listing_free(&staged);
    return ok;
}

bool staging_commit(const struct staging *staging, const char *const *outdated, struct error *err)
{
    if (!prepare_results(staging, outdated, err))
        return false;

    const char *unique = strrchr(staging->path, '-') + 1;
    char *ready = string_printf("%s/" READY "%s", staging->folder, unique);
    int lock = lock_folder(staging->folder);
    bool ok = recover(staging->folder, err)
        && (rename(staging->path, ready) == 0 || error_errno(err, staging->folder, "write there"))
        && move_up(ready, staging->folder, err);

    if (lock >= 0)
        close(lock);
    free(ready);
    return ok;
}

void staging_close(struct staging *staging)
{
    if (staging->path != NULL)
        remove_tree(staging->path);
    remove_created(staging);
    if (staging->watcher > 0 && kill(staging->watcher, SIGKILL) == 0)
        waitpid(staging->watcher, NULL, 0);
    if (staging->lock >= 0)
        close(staging->lock);
    strings_free(&staging->created);
    free(staging->path);
    *staging = (struct staging){.lock = -1};
}
