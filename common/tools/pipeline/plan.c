#include "common/tools/pipeline/plan.h"

#include "common/base/memory.h"
#include "common/tools/pipeline/programs.h"

struct planner {
    struct plan *plan;
    const struct pipeline *pipeline;
    const struct request *request;
    struct error *err;
};

/* Frees the string. */
static void add_made(struct strings *argv, char *string)
{
    strings_add(argv, string);
    free(string);
}

static void add_option(struct strings *argv, const char *name, char *made_value)
{
    strings_add(argv, name);
    add_made(argv, made_value);
}

/* A path must not pass for an option. */
static const char *path_guard(const char *path)
{
    return path[0] == '-' && path[1] != '\0' ? "./" : "";
}

static char *in_folder(const struct planner *planner, const char *name)
{
    const char *folder = planner->request->folder;

    if (name == NULL)
        return NULL;
    return string_printf("%s%s%s%s", path_guard(folder), folder,
                         span_ends(span_of(folder), "/") ? "" : "/", name);
}

/* input and output are files of the folder, or NULL. */
static void begin_job(struct planner *planner, const char *input, const char *output)
{
    struct plan *plan = planner->plan;

    RESERVE(plan->jobs, plan->capacity, plan->count + 1);
    plan->jobs[plan->count++] =
        (struct job){.input = in_folder(planner, input), .output = in_folder(planner, output)};
}

/* Adds a process to the latest job, and returns its arguments for the caller to continue. */
static struct strings *add_program(struct planner *planner, const char *name, size_t line)
{
    struct job *job = &planner->plan->jobs[planner->plan->count - 1];
    char *path = program_find(planner->pipeline, name);

    if (path == NULL && !error_is_set(planner->err))
        error_format(planner->err, planner->pipeline->path, line, "unknown program \"%.200s\"; %s",
                     name,
                     strchr(name, ' ') ? "write a program and its arguments as a list: [name, arg]"
                         : strchr(name, '/') ? "a path starts from the pipeline file's folder, and "
                                               "must lead to an executable file"
                                             : "it is neither beside runpipe nor on the PATH");
    RESERVE(job->processes, job->capacity, job->count + 1);

    struct strings *argv = &job->processes[job->count++];

    *argv = (struct strings){0};
    strings_add(argv, path != NULL ? path : name);
    free(path);
    return argv;
}

static void add_settings(struct strings *argv, const struct settings *options)
{
    for (size_t i = 0; i < options->count; i++) {
        if (options->items[i].kind != SETTING_OFF)
            add_made(argv, string_printf("--%s", options->items[i].name));
        if (options->items[i].kind == SETTING_VALUE)
            strings_add(argv, options->items[i].value);
    }
}

static struct strings *add_command(struct planner *planner, const struct command *command)
{
    struct strings *argv = add_program(planner, command->words.items[0], command->line);

    for (size_t i = 1; i < command->words.count; i++)
        strings_add(argv, command->words.items[i]);
    add_settings(argv, &command->options);
    return argv;
}

static void add_reader(struct planner *planner, const struct input *input)
{
    struct strings *argv = add_command(planner, &planner->pipeline->stages[0].main);

    for (size_t i = 0; i < input->noptions; i++)
        strings_add(argv, input->options[i]);
    for (size_t i = 0; i < input->nfiles; i++)
        add_made(argv, string_printf("%s%s", path_guard(input->files[i]), input->files[i]));
}

static void add_filters(struct planner *planner, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        add_command(planner, &planner->pipeline->stages[i].main);
}

static void add_features(struct planner *planner)
{
    add_reader(planner, &planner->request->input);
    add_filters(planner, 1, planner->pipeline->first_learner);
}

static void add_model(const struct planner *planner, const struct stage *learner,
                      struct strings *argv)
{
    char *name = learner->name != NULL ? string_printf("%s.model", learner->name) : NULL;

    add_made(argv, in_folder(planner, name != NULL ? name : "model"));
    free(name);
}

static struct strings *add_trainer(struct planner *planner, const struct stage *learner)
{
    struct strings *argv = add_command(planner, &learner->main);
    size_t seed = planner->pipeline->seed;

    if (seed != NO_SEED && settings_find(&learner->main.options, SPAN("seed")) == NULL)
        add_option(argv, "--seed", string_printf("%zu", seed));
    if (planner->request->group != NULL)
        add_option(argv, "--group", string_printf("%s", planner->request->group));
    if (planner->request->nthreads != 0)
        add_option(argv, "--threads", string_printf("%zu", planner->request->nthreads));
    return argv;
}

/* Learners follow each other down one pipe, so all but the last pass the features on. */
static void add_verdicts(struct planner *planner, bool cross_validating)
{
    const struct pipeline *pipeline = planner->pipeline;
    size_t end = pipeline->first_learner + pipeline->nlearners;

    for (size_t i = pipeline->first_learner; i < end; i++) {
        const struct stage *learner = &pipeline->stages[i];
        struct strings *argv = cross_validating ? add_trainer(planner, learner)
                                                : add_command(planner, &learner->predict);

        if (pipeline->nlearners > 1)
            add_option(argv, "--prefix", string_printf("%s.", learner->name));
        if (i + 1 < end)
            strings_add(argv, "--keep-features");
        if (cross_validating) {
            add_settings(argv, &learner->predict.options);
            add_option(argv, "--cross-validate", string_printf("%zu", pipeline->nfolds));
        } else {
            add_model(planner, learner, argv);
        }
    }
    add_filters(planner, end, pipeline->nstages);
}

/* Where several jobs need the features, they are computed once, into a file. */
static void plan_training_from_file(struct planner *planner)
{
    const struct pipeline *pipeline = planner->pipeline;

    begin_job(planner, NULL, FEATURES_FILE);
    add_features(planner);
    planner->plan->nreading = planner->plan->count;
    for (size_t i = 0; i < pipeline->nlearners; i++) {
        const struct stage *learner = &pipeline->stages[pipeline->first_learner + i];

        begin_job(planner, FEATURES_FILE, NULL);
        add_model(planner, learner, add_trainer(planner, learner));
    }
}

static void plan_results(struct planner *planner, struct findings findings)
{
    const struct pipeline *pipeline = planner->pipeline;

    if (findings.has_labels) {
        begin_job(planner, PREDICTIONS_FILE, METRICS_FILE);
        add_program(planner, "evaluate", 0);
    }
    if (findings.has_features) {
        begin_job(planner, FEATURES_FILE, INFOGAIN_FILE);
        add_program(planner, "infogain", 0);
    }
    begin_job(planner, PREDICTIONS_FILE, REPORT_FILE);

    struct strings *argv = add_program(planner, "report", 0);

    strings_add(argv, "--title");
    strings_add(argv,
                pipeline->description != NULL ? pipeline->description : basename(pipeline->path));
    if (findings.has_features)
        add_option(argv, "--infogain", in_folder(planner, INFOGAIN_FILE));
}

/* The test file is read first, so that a fault in it shows before the training, not after. */
static void plan_experiment(struct planner *planner, struct findings findings)
{
    bool has_test = planner->request->test.nfiles > 0;

    if (has_test) {
        begin_job(planner, NULL, TEST_FILE);
        add_reader(planner, &planner->request->test);
    }
    plan_training_from_file(planner);
    begin_job(planner, has_test ? TEST_FILE : FEATURES_FILE, PREDICTIONS_FILE);
    if (has_test)
        add_filters(planner, 1, planner->pipeline->first_learner);
    add_verdicts(planner, !has_test);
    plan_results(planner, findings);
}

bool plan_make(struct plan *plan, const struct pipeline *pipeline, const struct request *request,
               struct findings findings, struct error *err)
{
    struct planner planner = {plan, pipeline, request, err};
    const struct stage *learner = &pipeline->stages[pipeline->first_learner];

    *plan = (struct plan){0};
    if (request->action == ACTION_EXPERIMENT) {
        plan_experiment(&planner, findings);
    } else if (request->action == ACTION_TRAIN && pipeline->nlearners > 1) {
        plan_training_from_file(&planner);
    } else {
        begin_job(&planner, NULL, NULL);
        if (request->output != NULL)
            plan->jobs[0].output = string_from(span_of(request->output));
        add_features(&planner);
        if (request->action == ACTION_TRAIN)
            add_model(&planner, learner, add_trainer(&planner, learner));
        else
            add_verdicts(&planner, request->action == ACTION_CROSS_VALIDATE);
    }
    return !error_is_set(err);
}

void plan_free(struct plan *plan)
{
    for (struct job *job = plan->jobs; job < plan->jobs + plan->count; job++) {
        for (size_t i = 0; i < job->count; i++)
            strings_free(&job->processes[i]);
        free(job->processes);
        free(job->input);
        free(job->output);
    }
    free(plan->jobs);
    *plan = (struct plan){0};
}
