/* The jobs that carry out a request. They are run, or printed as shell commands. */
#ifndef COMMON_TOOLS_PIPELINE_PLAN_H
#define COMMON_TOOLS_PIPELINE_PLAN_H

#include "common/base/names.h"
#include "common/tools/pipeline/job.h"

enum action {
    ACTION_TRAIN,
    ACTION_PREDICT,
    ACTION_CROSS_VALIDATE,
    ACTION_EXPERIMENT,
    ACTION_ABLATE,
    ACTION_LEARNING_CURVE
};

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
    const char *group, *fold_column, *metric; /* any may be NULL */
    size_t nthreads;                          /* 0 leaves it to the trainers */
};

/* Files in the folder. The first two last only while the jobs run. */
#define FEATURES_FILE "features.tmp"
#define TEST_FILE "test.tmp"
#define PREDICTIONS_FILE "predictions.tsv"
#define METRICS_FILE "metrics.tsv"
#define INFOGAIN_FILE "infogain.tsv"
#define REPORT_FILE "report.html"
#define COMMANDS_FILE "commands.sh"
#define VERSION_FILE "version.txt"
#define HASHES_FILE "inputs.sha256"
#define ABLATION_FILE "ablation.tsv"
#define CURVE_FILE "learning-curve.tsv"

/* What a run learns only once it has read its files. */
struct findings {
    struct names categories; /* of the feature columns: "lf.feelings", "emb"... */
    bool has_labels;         /* among the rows to be predicted */
};

struct plan {
    struct job *jobs;
    size_t count, capacity;
    size_t nreading;       /* the first jobs, which write FEATURES_FILE and TEST_FILE */
    struct names products; /* the files that it leaves in the folder */
};

/* Refuses a program that cannot be found. The plan needs freeing either way. */
MUST_USE bool plan_make(struct plan *plan, const struct pipeline *pipeline,
                        const struct request *request, const struct findings *findings,
                        struct error *err);

/* The jobs that write VERSION_FILE and, of the sources, HASHES_FILE. */
MUST_USE bool plan_record(struct plan *plan, const struct pipeline *pipeline,
                          const struct request *request, const struct names *sources,
                          struct error *err);

void plan_free(struct plan *plan);

#endif
