#include "common/tools/pipeline/pipeline.h"

#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/data.h"
#include "common/base/memory.h"
#include "common/bytes/source.h"
#include "common/tools/pipeline/syntax.h"

void strings_add(struct strings *strings, const char *string)
{
    RESERVE(strings->items, strings->capacity, strings->count + 2);
    strings->items[strings->count++] = string_from(span_of(string));
    strings->items[strings->count] = NULL;
}

void strings_free(struct strings *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        free(strings->items[i]);
    free(strings->items);
    *strings = (struct strings){0};
}

struct setting *settings_find(const struct settings *settings, struct span name)
{
    for (size_t i = 0; i < settings->count; i++)
        if (span_is(name, settings->items[i].name))
            return &settings->items[i];
    return NULL;
}

void settings_set(struct settings *settings, struct span name, const char *value, bool plain,
                  size_t line)
{
    struct setting *setting = settings_find(settings, name);

    if (setting == NULL) {
        RESERVE(settings->items, settings->capacity, settings->count + 1);
        setting = &settings->items[settings->count++];
        *setting = (struct setting){.name = string_from(name)};
    }
    free(setting->value);
    setting->value = string_from(span_of(value));
    setting->line = line;
    setting->kind = plain && strcasecmp(value, "true") == 0 ? SETTING_ON
        : plain && strcasecmp(value, "false") == 0          ? SETTING_OFF
                                                            : SETTING_VALUE;
}

static void settings_free(struct settings *settings)
{
    for (size_t i = 0; i < settings->count; i++) {
        free(settings->items[i].name);
        free(settings->items[i].value);
    }
    free(settings->items);
}

static void stage_free(struct stage *stage)
{
    free(stage->name);
    strings_free(&stage->main.words);
    strings_free(&stage->predict.words);
    settings_free(&stage->main.options);
    settings_free(&stage->predict.options);
}

void pipeline_free(struct pipeline *pipeline)
{
    if (pipeline == NULL)
        return;
    for (size_t i = 0; i < pipeline->nstages; i++)
        stage_free(&pipeline->stages[i]);
    settings_free(&pipeline->files);
    free(pipeline->description);
    free(pipeline->path);
    free(pipeline);
}

char *pipeline_path_to(const struct pipeline *pipeline, const char *path)
{
    const char *name = basename(pipeline->path);
    int folder_len = path[0] == '/' ? 0 : (int)(name - pipeline->path);

    return string_printf("%.*s%s", folder_len, pipeline->path, path);
}

static bool read_file(struct pipeline *pipeline, struct error *err)
{
    struct source source;
    bool ok = source_open(&source, pipeline->path, NULL, err);

    while (ok && !source.ended)
        ok = source_fill(&source, err)
            && (source_unread(&source).len <= PIPELINE_MAX_BYTES
                || error_at(err, pipeline->path, 0,
                            "over %d KiB, too large for a pipeline file; name the .yaml file first",
                            PIPELINE_MAX_BYTES >> 10));
    ok = ok && pipeline_parse(pipeline, source_unread(&source), err);
    source_close(&source);
    for (size_t i = 0; ok && i < pipeline->files.count; i++) {
        char *written = pipeline->files.items[i].value;

        if (written[0] != '\0') {
            pipeline->files.items[i].value = pipeline_path_to(pipeline, written);
            free(written);
        }
    }
    return ok;
}

static bool runs_program(const struct command *command, struct span name)
{
    return command->words.count > 0 && span_is(name, basename(command->words.items[0]));
}

static bool is_called(const struct stage *stage, struct span name)
{
    return (stage->name != NULL && span_is(name, stage->name)) || runs_program(&stage->main, name);
}

static bool skip(struct pipeline *pipeline, const char *name, struct error *err)
{
    size_t nstages = pipeline->nstages;

    pipeline->nstages = 0;
    for (size_t i = 0; i < nstages; i++)
        if (is_called(&pipeline->stages[i], span_of(name)))
            stage_free(&pipeline->stages[i]);
        else
            pipeline->stages[pipeline->nstages++] = pipeline->stages[i];
    return pipeline->nstages < nstages
        || error_at(err, pipeline->path, 0,
                    "no stage \"%s\" to skip; give a stage's name or its program", name);
}

static bool set_option(struct pipeline *pipeline, struct span key, const char *value,
                       struct error *err)
{
    const char *dot = memrchr(key.data, '.', key.len);
    struct span name = span_between(key.data, dot), option = span_after(key, name.len + 1);
    bool found = false;

    for (size_t i = 0; i < pipeline->nstages && option.len > 0; i++) {
        struct stage *stage = &pipeline->stages[i];
        struct command *command = is_called(stage, name) ? &stage->main
            : runs_program(&stage->predict, name)        ? &stage->predict
                                                         : NULL;

        if (command != NULL)
            settings_set(&command->options, option, value, true, 0);
        found = found || command != NULL;
    }
    return found
        || error_at(err, pipeline->path, 0,
                    "cannot set \"%.*s\"; write a stage's name or program, a dot and an option",
                    SPAN_QUOTED(key));
}

static bool set(struct pipeline *pipeline, const char *assignment, struct error *err)
{
    struct span value = span_of(assignment), key = span_cut(&value, '=');

    if (strchr(assignment, '=') == NULL)
        return error_set(err, "--set takes FILE=PATH or STAGE.OPTION=VALUE, not \"%s\"",
                         assignment);
    if (memchr(key.data, '.', key.len) != NULL)
        return set_option(pipeline, key, value.data, err);
    if (settings_find(&pipeline->files, key) == NULL)
        return error_at(err, pipeline->path, 0,
                        "no \"%.*s\" among its files; for an option, write STAGE.OPTION=VALUE",
                        SPAN_QUOTED(key));
    settings_set(&pipeline->files, key, value.data, false, 0);
    return true;
}

/* "$name" is a file's path, and "$$name" is the text "$name". */
static bool expand_word(const struct pipeline *pipeline, char **word, size_t line,
                        struct error *err)
{
    if ((*word)[0] != '$')
        return true;

    const char *name = *word + 1;
    const struct setting *file = settings_find(&pipeline->files, span_of(name));

    if (file == NULL && name[0] != '$')
        return error_at(err, pipeline->path, line,
                        "unknown file \"%.60s\"; list it under \"files\", or write $$ for a $",
                        *word);
    if (file != NULL && file->value[0] == '\0')
        return error_at(err, pipeline->path, line, "\"%s\" has no path; give --set %s=PATH", *word,
                        name);

    char *expanded = file == NULL
        ? string_from(span_of(name))
        : string_printf("%s%s", file->value[0] == '-' ? "./" : "", file->value);

    free(*word);
    *word = expanded;
    return true;
}

static bool expand(const struct pipeline *pipeline, struct command *command, struct error *err)
{
    bool ok = true;

    for (size_t i = 1; ok && i < command->words.count; i++)
        ok = expand_word(pipeline, &command->words.items[i], command->line, err);
    /* What the command line set has no line, and stays as the shell left it. */
    for (size_t i = 0; ok && i < command->options.count; i++) {
        struct setting *option = &command->options.items[i];

        ok = option->line == 0 || expand_word(pipeline, &option->value, option->line, err);
    }
    return ok;
}

static bool check_name(const struct pipeline *pipeline, const struct stage *stage,
                       struct error *err)
{
    if (stage->name == NULL)
        return !stage->learns || pipeline->nlearners == 1
            || error_at(err, pipeline->path, stage->line,
                        "one of several learners, but it has no name; give each a \"name\"");
    for (const struct stage *other = pipeline->stages; other < stage; other++)
        if (other->name != NULL && strcmp(other->name, stage->name) == 0)
            return error_at(err, pipeline->path, stage->line,
                            "a second stage named \"%s\"; rename it", stage->name);
    return true;
}

static bool find_learners(struct pipeline *pipeline, struct error *err)
{
    for (size_t i = 0; i < pipeline->nstages; i++) {
        const struct stage *stage = &pipeline->stages[i];

        if (!stage->learns)
            continue;
        if (i == 0)
            return error_at(err, pipeline->path, stage->line,
                            "the first stage must read the input; put \"- run: normalize\" first");
        if (pipeline->nlearners == 0)
            pipeline->first_learner = i;
        if (i != pipeline->first_learner + pipeline->nlearners++)
            return error_at(err, pipeline->path, stage->line,
                            "a filter stands between two learners; move it before or after them");
    }
    if (pipeline->nlearners == 0)
        return error_at(err, pipeline->path, 0,
                        "no stage learns; add one with \"train\" and \"predict\"");
    return pipeline->nlearners == 1 || !pipeline->stages[pipeline->nstages - 1].learns
        || error_at(err, pipeline->path, pipeline->stages[pipeline->nstages - 1].line,
                    "nothing merges the learners' verdicts; add a stage that runs ensemble");
}

/* The user's own file comes first, but not a folder: a model's may well be named "fast". */
static char *locate(const char *path)
{
    struct stat status;

    if (strchr(path, '/') == NULL && (stat(path, &status) != 0 || S_ISDIR(status.st_mode))) {
        char *name = string_printf("pipelines/%s%s", path, strchr(path, '.') ? "" : ".yaml");
        char *bundled = data_path(name);

        free(name);
        if (access(bundled, F_OK) == 0)
            return bundled;
        free(bundled);
    }
    return string_from(span_of(path));
}

struct pipeline *pipeline_load(const char *path, const struct overrides *overrides,
                               struct error *err)
{
    struct pipeline *pipeline = allocate(1, sizeof *pipeline);

    pipeline->path = locate(path);
    pipeline->nfolds = PIPELINE_DEFAULT_FOLDS;
    pipeline->seed = NO_SEED;

    bool ok = read_file(pipeline, err);

    for (size_t i = 0; ok && i < overrides->nsets; i++)
        ok = set(pipeline, overrides->sets[i], err);
    for (size_t i = 0; ok && i < overrides->nskips; i++)
        ok = skip(pipeline, overrides->skips[i], err);
    ok = ok && find_learners(pipeline, err);
    for (size_t i = 0; ok && i < pipeline->nstages; i++) {
        struct stage *stage = &pipeline->stages[i];

        ok = check_name(pipeline, stage, err) && expand(pipeline, &stage->main, err)
            && expand(pipeline, &stage->predict, err);
    }
    if (ok)
        return pipeline;
    pipeline_free(pipeline);
    return NULL;
}
