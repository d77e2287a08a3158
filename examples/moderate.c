/* An application that keeps the pipeline open, and asks it about one post at a time.
 *
 *     cc -D_GNU_SOURCE moderate.c -lyajl -o moderate
 *     ./moderate 'Buenos días' 'Cállate, idiota'
 *
 * Any language will do: start PIPELINE once, write a JSON line, flush, read a JSON line. */
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <yajl/yajl_gen.h>
#include <yajl/yajl_tree.h>

/* With --rejects, a bad request is answered with the note "error", and the pipeline lives on. */
#define PIPELINE                                                                                   \
    "normalize --format jsonl --columns text --rejects /dev/null"                                  \
    " | umustats | svmpredict | tsvexport --to jsonl"

/* One socket is the pipeline's input and output. Returns our end of it, or NULL. */
static FILE *start_pipeline(void)
{
    char *command[] = {"sh", "-c", PIPELINE, NULL};
    posix_spawn_file_actions_t actions;
    int ends[2];
    pid_t shell;

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    bool started = posix_spawnp(&shell, "sh", &actions, NULL, command, environ) == 0;

    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return started ? fdopen(ends[0], "r") : NULL;
}

static bool ask(FILE *pipeline, const char *post)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    const unsigned char *quoted;
    size_t len;

    yajl_gen_string(json, (const unsigned char *)post, strlen(post));
    yajl_gen_get_buf(json, &quoted, &len);
    bool sent = dprintf(fileno(pipeline), "{\"text\": %.*s}\n", (int)len, quoted) > 0;

    yajl_gen_free(json);
    return sent;
}

static bool act_on_verdict(FILE *pipeline)
{
    char *line = NULL;
    size_t capacity = 0;
    yajl_val row = getline(&line, &capacity, pipeline) > 0 ? yajl_tree_parse(line, NULL, 0) : NULL;
    yajl_val prediction = yajl_tree_get(row, (const char *[]){"prediction", NULL}, yajl_t_number);
    yajl_val note = yajl_tree_get(row, (const char *[]){"note", NULL}, yajl_t_string);
    bool answered = prediction != NULL && note != NULL;

    if (answered && note->u.string[0] != '\0')
        printf("review: %s\n", note->u.string);
    else if (answered)
        puts(prediction->u.number.i == 1 ? "hold" : "publish");
    yajl_tree_free(row);
    free(line);
    return answered;
}

int main(int argc, char **argv)
{
    FILE *pipeline = start_pipeline();
    bool ok = pipeline != NULL;

    for (int i = 1; ok && i < argc; i++)
        ok = ask(pipeline, argv[i]) && act_on_verdict(pipeline);
    if (pipeline != NULL) {
        fclose(pipeline);
        wait(NULL);
    }
    if (!ok)
        fputs("moderate: the pipeline did not answer; is bronca on PATH?\n", stderr);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
