#include <ftw.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/base/memory.h"
#include "common/base/parallel.h"
#include "common/base/quota.h"
#include "common/base/random.h"
#include "tests/unit/support.h"

enum { MOST_JOBS = 9 };

static void count_job(void *counts, size_t i)
{
    ((size_t *)counts)[i]++;
}

static void a_crew_runs_each_job_once(void **state)
{
    struct random random = {1};

    (void)state;
    for (size_t variant = 0; variant < 8; variant++) {
        struct crew *crew = crew_new(1 + variant / 2);
        size_t counts[MOST_JOBS] = {0}, expected[MOST_JOBS] = {0};

        if (variant % 2 == 1)
            crew_expect_quick_rounds(crew);
        for (size_t round = 0; round < 200; round++) {
            size_t njobs = random_below(&random, MOST_JOBS + 1);

            crew_run(crew, njobs, count_job, counts);
            while (njobs > 0)
                expected[--njobs]++;
            assert_memory_equal(counts, expected, sizeof counts);
        }
        crew_free(crew);
    }
}

static void meet_the_others(void *arrived, size_t i)
{
    (void)i;
    ++*(atomic_int *)arrived;
    while (*(atomic_int *)arrived < 3)
        sched_yield();
}

/* It would never end if they ran one after another. */
static void jobs_run_at_the_same_time(void **state)
{
    atomic_int arrived = 0;

    (void)state;
    parallel_for(3, 3, meet_the_others, &arrived);
    assert_int_equal(arrived, 3);
}

static void put_file(const char *root, const char *name, const char *contents)
{
    char *path = string_printf("%s/%s", root, name);

    for (char *slash = path + strlen(root) + 1; (slash = strchr(slash, '/')) != NULL;
         *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }

    FILE *file = fopen(path, "we");

    assert_non_null(file);
    fputs(contents, file);
    fclose(file);
    free(path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void the_tightest_quota_counts(void **state)
{
    char root[] = "/tmp/bronca-quota-XXXXXX";

    (void)state;
    assert_non_null(mkdtemp(root));
    assert_int_equal(quota_cores(root), SIZE_MAX);
    put_file(root, "proc/self/cgroup", "0::/pod/app\n");
    put_file(root, "sys/fs/cgroup/pod/app/cpu.max", "max 100000\n");
    assert_int_equal(quota_cores(root), SIZE_MAX);
    put_file(root, "sys/fs/cgroup/pod/app/cpu.max", "800000 100000\n");
    assert_int_equal(quota_cores(root), 8);
    put_file(root, "sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    assert_int_equal(quota_cores(root), 3);

    /* Version 1, in a container that sees its own group as the root. */
    put_file(root, "proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1f\n");
    put_file(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put_file(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(quota_cores(root), SIZE_MAX);
    put_file(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "10000\n");
    assert_int_equal(quota_cores(root), 1);
    assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crew_runs_each_job_once),
        cmocka_unit_test(jobs_run_at_the_same_time),
        cmocka_unit_test(the_tightest_quota_counts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
