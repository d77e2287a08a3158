#include "common/base/data.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <unistd.h>

#include "common/base/memory.h"

static char home[PATH_MAX];

/* On loading, since a library may have been named by a path that a later chdir would spoil. */
__attribute__((constructor)) static void find_home(void)
{
    struct link_map *object = NULL;
    Dl_info unused;

    dladdr1(home, &unused, (void **)&object, RTLD_DL_LINKMAP);
    /* The main program's entry has no name. */
    if (realpath(object != NULL && object->l_name[0] != '\0' ? object->l_name : "/proc/self/exe",
                 home)
        == NULL)
        home[0] = '\0';
}

char *data_path(const char *name)
{
    char *file = string_from(span_of(home));
    const char *prefix = dirname(dirname(file));
    char *installed = string_printf("%s/share/bronca", prefix);
    char *path = string_printf("%s/%s", access(installed, F_OK) == 0 ? installed : prefix, name);

    free(installed);
    free(file);
    return path;
}
