#include "common/tools/pipeline/job.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/notice.h"

/* How long a process has to tidy up between SIGTERM and SIGKILL. */
static const double GRACE_SECONDS = 1;

enum { CANNOT_EXECUTE = 126 };

static sigset_t awaited, original_mask;
static int fatal_signal;

/* Each child leads a process group, so that a script's own children are stopped with it. It is
 * not reaped until the job is over, or its number could pass to a stranger. */
struct child {
    pid_t pid;
    int output; /* our copy of the pipe that it writes, or -1 */
    enum { RUNNING, SUCCEEDED, FAILED, KILLED } state;
    int status; /* the exit status or the signal */
};

struct run {
    const struct job *job;
    struct child *children;
    size_t count;
};

void jobs_begin(void)
{
    static const int watched[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP};

    signal(SIGCHLD, SIG_DFL); /* if our parent ignored it, there would be no statuses to read */
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        struct sigaction action;

        /* What nohup ignores stays ignored. */
        if (sigaction(watched[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&awaited, watched[i]);
    }
    sigprocmask(SIG_BLOCK, &awaited, &original_mask);
}

void jobs_end(void)
{
    if (fatal_signal != 0)
        raise(fatal_signal);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

static _Noreturn void become(char *const *argv, int input, int output, pid_t parent)
{
    /* Nothing else can stop a child once we have been killed outright. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent
        && dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0) {
        signal(SIGTTOU, SIG_IGN); /* its group is in the background, yet may write messages */
        signal(SIGXFSZ, SIG_DFL);
        sigprocmask(SIG_SETMASK, &original_mask, NULL);
        execv(argv[0], argv);
    }
    dprintf(STDERR_FILENO, "%s: %s: cannot run: %s\n", program_invocation_short_name, argv[0],
            strerror(errno));
    _exit(CANNOT_EXECUTE);
}

static bool start_child(struct run *run, int input, int output, struct error *err)
{
    char *const *argv = run->job->processes[run->count].items;
    /* Only the foreground group may read the terminal. */
    bool leads = !isatty(input);
    pid_t parent = getpid(), pid = fork();

    if (pid < 0)
        return error_errno(err, argv[0], "start");
    /* Both sides, since either may run first. */
    if (leads)
        setpgid(pid, pid);
    if (pid == 0)
        become(argv, input, output, parent);
    run->children[run->count++].pid = pid;
    return true;
}

static void close_ours(int *fd)
{
    if (*fd > STDERR_FILENO)
        close(*fd);
    *fd = -1;
}

static bool open_end(const char *path, int flags, int *fd, struct error *err)
{
    return path == NULL || (*fd = open(path, flags | O_CLOEXEC, 0666)) >= 0
        || error_errno(err, path, flags == O_RDONLY ? "open" : "write");
}

static bool start_children(struct run *run, struct error *err)
{
    const struct job *job = run->job;
    int input = STDIN_FILENO, output = STDOUT_FILENO;
    bool ok = open_end(job->input, O_RDONLY, &input, err)
        && open_end(job->output, O_WRONLY | O_CREAT | O_TRUNC, &output, err);

    for (size_t i = 0; ok && i < job->count; i++) {
        bool last = i + 1 == job->count;
        int ends[2] = {-1, -1};

        ok = (last || pipe2(ends, O_CLOEXEC) == 0 || error_errno(err, NULL, "make a pipe"))
            && start_child(run, input, last ? output : ends[1], err);
        run->children[i].output = ends[1];
        close_ours(&input);
        input = ends[0];
    }
    close_ours(&input);
    close_ours(&output);
    return ok;
}

/* Returns the number still running. */
static size_t poll_children(struct run *run)
{
    size_t nrunning = 0;

    for (struct child *child = run->children; child < run->children + run->count; child++) {
        siginfo_t info = {0};

        if (child->state == RUNNING
            && waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0
            && info.si_pid != 0) {
            child->status = info.si_status;
            child->state = info.si_code != CLD_EXITED ? KILLED
                : info.si_status != 0                 ? FAILED
                                                      : SUCCEEDED;
        }
        if (child->state == SUCCEEDED)
            close_ours(&child->output);
        nrunning += child->state == RUNNING;
    }
    return nrunning;
}

static void signal_children(const struct run *run, int number)
{
    for (size_t i = 0; i < run->count; i++)
        if (kill(-run->children[i].pid, number) != 0)
            kill(run->children[i].pid, number);
}

/* A shell script reports the signal as a status. */
static bool lost_its_reader(const struct child *child)
{
    return child->status == (child->state == KILLED ? SIGPIPE : 128 + SIGPIPE);
}

static const char *name_of(const struct run *run, size_t i)
{
    return basename(run->job->processes[i].items[0]);
}

/* From the last child back, since one that fails takes those before it along, by SIGPIPE. */
static bool none_failed(const struct run *run, struct error *err)
{
    for (size_t i = run->count; i-- > 0;) {
        const struct child *child = &run->children[i];

        if (child->state == RUNNING || child->state == SUCCEEDED)
            continue;
        if (!lost_its_reader(child))
            return child->state == FAILED
                ? error_set(err, "%s failed with status %d", name_of(run, i), child->status)
                : error_set(err, "%s was killed by signal %d (%s)", name_of(run, i), child->status,
                            strsignal(child->status));
        if (i + 1 == run->count) {
            fatal_signal = run->job->output == NULL ? SIGPIPE : 0;
            return error_set(err, "%s could not write its output", name_of(run, i));
        }
        if (child[1].state == SUCCEEDED)
            return error_set(err, "%s ended without reading all of its input", name_of(run, i + 1));
    }
    return true;
}

static bool watch(struct run *run, struct error *err)
{
    for (;;) {
        size_t nrunning = poll_children(run);

        if (!none_failed(run, err))
            return false;
        if (nrunning == 0)
            return true;

        int number = sigwaitinfo(&awaited, NULL);

        if (number == SIGTSTP) {
            signal_children(run, SIGSTOP);
            raise(SIGSTOP);
            signal_children(run, SIGCONT);
        } else if (number > 0 && number != SIGCHLD) {
            fatal_signal = number;
            return error_set(err, "interrupted");
        }
    }
}

static void stop_children(struct run *run)
{
    double deadline = clock_seconds() + GRACE_SECONDS;

    signal_children(run, SIGTERM);
    while (poll_children(run) > 0 && clock_seconds() < deadline)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    signal_children(run, SIGKILL);
}

bool job_run(const struct job *job, struct error *err)
{
    struct run run = {.job = job, .children = allocate(job->count, sizeof *run.children)};
    bool ok = start_children(&run, err) && watch(&run, err);

    if (!ok)
        stop_children(&run);
    for (size_t i = 0; i < run.count; i++)
        waitpid(run.children[i].pid, NULL, 0);
    for (size_t i = 0; i < job->count; i++)
        close_ours(&run.children[i].output);
    free(run.children);
    return ok;
}
