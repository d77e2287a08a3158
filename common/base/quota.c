/* See the kernel's cgroup-v2.rst (cpu.max) and sched-bwc.rst (version 1). */
#include "common/base/quota.h"

#include <math.h>
#include <stdio.h>

#include "common/base/memory.h"

/* Returns how many numbers the file opens with, up to two. "max" is not one. */
static int read_numbers(const char *folder, const char *name, double numbers[2])
{
    char *path = string_printf("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    int count = file != NULL ? fscanf(file, "%lf %lf", &numbers[0], &numbers[1]) : 0;

    if (file != NULL)
        fclose(file);
    free(path);
    return count;
}

static double quota_of(const char *folder)
{
    double quota[2], period[2];

    if (read_numbers(folder, "cpu.max", quota) == 2)
        return quota[0] / quota[1];
    if (read_numbers(folder, "cpu.cfs_quota_us", quota) == 1 && quota[0] > 0
        && read_numbers(folder, "cpu.cfs_period_us", period) == 1)
        return quota[0] / period[0];
    return INFINITY;
}

/* A group is bound by its ancestors too; and a container may see its own as the root. */
static double quota_along(const char *root, struct span controllers, struct span group)
{
    char *folder = string_printf("%s/sys/fs/cgroup/%.*s%.*s", root, (int)controllers.len,
                                 controllers.data, (int)group.len, group.data);
    char *mount_end = folder + strlen(folder) - group.len;
    double least = quota_of(folder);

    for (char *slash; (slash = strrchr(mount_end, '/')) != NULL;) {
        *slash = '\0';
        least = fmin(least, quota_of(folder));
    }
    free(folder);
    return least;
}

size_t quota_cores(const char *root)
{
    char *path = string_printf("%s/proc/self/cgroup", root), line[4096];
    FILE *groups = fopen(path, "re");
    double least = INFINITY;

    while (groups != NULL && fgets(line, sizeof line, groups) != NULL) {
        struct span group = span_trim(span_of(line));

        span_cut(&group, ':');
        struct span controllers = span_cut(&group, ':');

        if (controllers.len == 0 || span_is(controllers, "cpu") || span_starts(controllers, "cpu,"))
            least = fmin(least, quota_along(root, controllers, group));
    }
    if (groups != NULL)
        fclose(groups);
    free(path);
    return least < 1e6 ? (size_t)fmax(1, ceil(least)) : SIZE_MAX;
}
