/* The jobs that carry out a request. They are run, or printed as shell commands. */
#ifndef COMMON_TOOLS_PIPELINE_PLAN_H
#define COMMON_TOOLS_PIPELINE_PLAN_H

#include "common/base/buffer.h"
#include "common/tools/pipeline/job.h"

enum action { ACTION_TRAIN, ACTION_PREDICT, ACTION_CROSS_VALIDATE, ACTION_EXPERIMENT };

/* What the first stage is given. No files means standard input. */
struct input {
    char *const *files;
    size_t nfiles;
    char *const *options;
    size_t noptions;
};

struct request {
    enum action action;
    const char *folder; /* of the models and results; NULL for cross-validation */
    const char *output; /* of the verdicts, where no folder is written; NULL is standard output */
    struct input input;
    struct input test; /* of an experiment; with no file, it cross-validates */
    const char *group; /* may be NULL */
    size_t nthreads;   /* 0 leaves it to the trainers */
};

/* Files in the folder. The first two last only while the jobs run. */
#define FEATURES_FILE "features.tmp"
#define TEST_FILE "test.tmp"
#define PREDICTIONS_FILE "predictions.tsv"
#define METRICS_FILE "metrics.tsv"
#define INFOGAIN_FILE "infogain.tsv"
#define REPORT_FILE "report.html"
#define COMMANDS_FILE "commands.sh"

/* What an experiment learns only once it has read its files. */
struct findings {
    bool has_features;
    bool has_labels; /* among the rows to be predicted */
};

struct plan {
    struct job *jobs;
    size_t count, capacity;
    size_t nreading; /* the first jobs, which write FEATURES_FILE and TEST_FILE */
};

/* Refuses a program that cannot be found. The plan needs freeing either way. */
MUST_USE bool plan_make(struct plan *plan, const struct pipeline *pipeline,
                        const struct request *request, struct findings findings, struct error *err);

void plan_free(struct plan *plan);

#endif
