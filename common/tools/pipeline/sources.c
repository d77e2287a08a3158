#include "common/tools/pipeline/sources.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/data.h"
#include "common/base/memory.h"

/* Word lists lie two folders down. The limit also ends a loop of symbolic links. */
enum { DEEPEST = 3 };

static void add_if_file(struct names *sources, const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        names_add(sources, span_of(path));
}

static void add_argument(struct names *sources, const char *word)
{
    const char *equals = strchr(word, '=');

    add_if_file(sources, word[0] == '-' && equals != NULL ? equals + 1 : word);
}

void sources_of_plan(struct names *sources, const struct plan *plan,
                     const struct pipeline *pipeline)
{
    add_if_file(sources, pipeline->path);
    for (const struct job *job = plan->jobs; job < plan->jobs + plan->count; job++)
        for (const struct strings *argv = job->processes; argv < job->processes + job->count;
             argv++)
            for (size_t i = 1; i < argv->count; i++)
                add_argument(sources, argv->items[i]);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void add_tree(struct names *sources, const char *path, int depth)
{
    struct dirent **entries = NULL;
    int count = depth < DEEPEST ? scandir(path, &entries, is_visible, alphasort) : 0;

    add_if_file(sources, path);
    for (int i = 0; i < count; i++) {
        char *inner = string_printf("%s/%s", path, entries[i]->d_name);

        add_tree(sources, inner, depth + 1);
        free(inner);
        free(entries[i]);
    }
    free(entries);
}

static void add_language_data(struct names *sources, const struct command *umustats)
{
    static const char *const bundled[] = {"lexicons", "models/forms.table", "models/tagger.model"};
    const struct setting *own = settings_find(&umustats->options, SPAN("lexicons"));

    for (size_t i = 1; i < umustats->words.count; i++) {
        if (strcmp(umustats->words.items[i - 1], "--lexicons") == 0)
            add_tree(sources, umustats->words.items[i], 0);
        else if (span_starts(span_of(umustats->words.items[i]), "--lexicons="))
            add_tree(sources, strchr(umustats->words.items[i], '=') + 1, 0);
    }
    if (own != NULL && own->kind == SETTING_VALUE)
        add_tree(sources, own->value, 0);
    for (size_t i = 0; i < COUNT_OF(bundled); i++) {
        char *path = data_path(bundled[i]);

        add_tree(sources, path, 0);
        free(path);
    }
}

void sources_in_folders(struct names *sources, const struct pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->files.count; i++)
        add_tree(sources, pipeline->files.items[i].value, 0);
    for (size_t i = 0; i < pipeline->nstages; i++)
        if (strcmp(basename(pipeline->stages[i].main.words.items[0]), "umustats") == 0)
            add_language_data(sources, &pipeline->stages[i].main);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool refuse_target(const char *target, const char *source, struct error *err)
{
    return error_at(err, target, 0,
                    "this run reads it, as %s, and would write over it; write somewhere else",
                    source);
}

bool sources_spare(const struct names *sources, const char *target, struct error *err)
{
    struct stat written, read;

    if (stat(target, &written) != 0 || !S_ISREG(written.st_mode))
        return true;
    if (fstat(STDIN_FILENO, &read) == 0 && same_file(&read, &written))
        return refuse_target(target, "standard input", err);
    for (uint32_t i = 0; i < sources->count; i++)
        if (stat(names_get(sources, i).data, &read) == 0 && same_file(&read, &written))
            return refuse_target(target, names_get(sources, i).data, err);
    return true;
}
