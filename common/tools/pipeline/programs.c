#include "common/tools/pipeline/programs.h"

#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"

/* Frees the path unless it returns it. */
static char *if_executable(char *path)
{
    struct stat status;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
        return path;
    free(path);
    return NULL;
}

static char *find_on_path(const char *name)
{
    const char *variable = getenv("PATH");
    struct span rest = span_of(variable != NULL ? variable : "");
    char *found = NULL;

    while (found == NULL && rest.len > 0) {
        struct span folder = span_cut(&rest, ':');

        if (folder.len == 0)
            folder = SPAN(".");
        found = if_executable(string_printf("%.*s/%s", (int)folder.len, folder.data, name));
    }
    return found;
}

static char *find_beside_us(const char *name)
{
    char *self = realpath("/proc/self/exe", NULL), *found = NULL;

    if (self != NULL)
        found = if_executable(string_printf("%.*s%s", (int)(basename(self) - self), self, name));
    free(self);
    return found;
}

char *program_find(const struct pipeline *pipeline, const char *name)
{
    if (strchr(name, '/') != NULL)
        return if_executable(pipeline_path_to(pipeline, name));

    char *found = find_beside_us(name);

    return found != NULL ? found : find_on_path(name);
}

const char *program_short_name(const char *path)
{
    char *found = find_on_path(basename(path));
    struct stat ours, theirs;
    bool same = found != NULL && stat(path, &ours) == 0 && stat(found, &theirs) == 0
        && ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;

    free(found);
    return same ? basename(path) : path;
}
