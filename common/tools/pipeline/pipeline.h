/* A pipeline file, read and checked: see bronca-pipeline(5). Its stages are filters, the first of
 * which reads the user's files, then learners, then any filters that merge their verdicts. */
#ifndef COMMON_TOOLS_PIPELINE_PIPELINE_H
#define COMMON_TOOLS_PIPELINE_PIPELINE_H

#include "common/base/error.h"
#include "common/base/span.h"

enum {
    PIPELINE_VERSION = 1,
    PIPELINE_MAX_BYTES = 64 * 1024,
    PIPELINE_MAX_STAGES = 64,
    PIPELINE_DEFAULT_FOLDS = 10,
};

/* Owned strings with a NULL after them, as exec wants. A zeroed struct is empty and ready. */
struct strings {
    char **items;
    size_t count, capacity;
};

void strings_add(struct strings *strings, const char *string);
void strings_free(struct strings *strings);

/* An option of a program, or a named file. */
struct setting {
    char *name;
    enum { SETTING_VALUE, SETTING_ON, SETTING_OFF } kind;
    char *value;
    size_t line;
};

struct settings {
    struct setting *items;
    size_t count, capacity;
};

/* NULL if there is none of that name. */
struct setting *settings_find(const struct settings *settings, struct span name);

/* Adds or replaces a setting. If `plain`, the values true and false turn it on and off. */
void settings_set(struct settings *settings, struct span name, const char *value, bool plain,
                  size_t line);

struct command {
    struct strings words; /* the program, then its first arguments */
    struct settings options;
    size_t line;
};

struct stage {
    char *name; /* may be NULL */
    bool learns;
    struct command main; /* the filter or the trainer */
    struct command predict;
    size_t line;
};

struct pipeline {
    char *path;
    char *description; /* may be NULL */
    size_t nfolds;
    size_t seed; /* NO_SEED leaves it to the trainers */
    struct settings files;
    struct stage stages[PIPELINE_MAX_STAGES];
    size_t nstages;
    size_t first_learner, nlearners;
};

#define NO_SEED SIZE_MAX

/* Changes from the command line. */
struct overrides {
    char *const *sets; /* FILE=PATH or STAGE.OPTION=VALUE */
    size_t nsets;
    char *const *skips; /* STAGE */
    size_t nskips;
};

/* `path` may also be the name of a bundled pipeline. Every $file in the result has been replaced
 * by its path. Returns NULL on failure. */
struct pipeline *pipeline_load(const char *path, const struct overrides *overrides,
                               struct error *err);

/* A path that the pipeline file gives, as seen from the current directory. The caller frees it. */
char *pipeline_path_to(const struct pipeline *pipeline, const char *path);

/* Accepts NULL. */
void pipeline_free(struct pipeline *pipeline);

#endif
