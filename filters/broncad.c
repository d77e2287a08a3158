#include <signal.h>

#include "common/server/server.h"
#include "filters/cli/program.h"

static bool serve(const struct server_options *options, struct error *err)
{
    sigset_t awaited;
    int received;

    /* Threads inherit the mask, so these signals reach sigwait alone. */
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGHUP);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &awaited, NULL);
    signal(SIGPIPE, SIG_IGN);

    struct server *server = server_start(options, err);

    if (server == NULL)
        return false;
    while (sigwait(&awaited, &received) == 0 && received == SIGHUP)
        server_reload(server);
    server_stop(server);
    return true;
}

int main(int argc, char **argv)
{
    struct server_options options = {.limits = {.connections = 1000, .timeout = 10, .wait = 500}};
    struct service_options *service = &options.service;
    const char *address = "127.0.0.1:8470";
    const struct option_spec specs[] = {
        {"listen", "HOST:PORT", "where to listen (default: 127.0.0.1:8470)", .text = &address},
        {"key-file", "FILE", "ask clients for one of these keys", .text = &service->key_file},
        {"fast", NULL, "use the linear ready model alone", .flag = &service->model.fast},
        {"model", "FILE", "use a model of your own", .text = &service->model.model},
        {"rules", "FILE", "phrases that are always flagged, or never count",
         .text = &service->model.rules},
        {"lexicons", "DIR", "add or override word lists, as umustats does",
         .text = &service->model.lexicons},
        {"corrections", "FILE", "append moderators' corrections to FILE",
         .text = &service->corrections},
        {"drop-unsupported", NULL, "leave out attributes that the model lacks, without an error",
         .flag = &service->drop_unsupported},
        THREADS_OPTION_SPEC(options.nthreads),
        {"max-connections", "N", "refuse further connections (default: 1000)",
         .count = &options.limits.connections, .min = 1, .max = 100000},
        {"max-wait", "MS", "refuse what would wait longer for the model (default: 500)",
         .count = &options.limits.wait, .min = 1, .max = 600000},
        {"timeout", "SECONDS", "time to send a request, or to take a reply (default: 10)",
         .real = &options.limits.timeout, .min = 0.1, .max = 3600},
        {0},
    };
    const struct program program = {
        .name = "broncad",
        .summary = "Judge posts over HTTP, for clients of Perspective, of OpenAI or of your own.",
        .options = specs,
    };
    struct error err = {0};

    program_start(&program, argc, argv);
    if (service->model.fast && service->model.model != NULL)
        program_misused("--fast names a ready model, and --model one of yours; give one");
    if (!address_read(address, service->key_file != NULL, &options.address, &err))
        program_misused("%s", err.message);
    return program_finish(serve(&options, &err), &err);
}
