#include "common/tools/pipeline/plan.h"

#include "common/base/memory.h"
#include "common/tools/pipeline/programs.h"

struct planner {
    struct plan *plan;
    const struct pipeline *pipeline;
    const struct request *request;
    struct error *err;
    const char *variant_option, *variant_value; /* for every trainer, while a study varies them */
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

static char *product_path(const struct planner *planner, const char *name)
{
    if (name != NULL && !span_ends(span_of(name), ".tmp"))
        names_add(&planner->plan->products, span_of(name));
    return in_folder(planner, name);
}

/* input and output are files of the folder, or NULL. */
static void begin_job(struct planner *planner, const char *input, const char *output)
{
    struct plan *plan = planner->plan;

    RESERVE(plan->jobs, plan->capacity, plan->count + 1);
    plan->jobs[plan->count++] =
        (struct job){.input = in_folder(planner, input), .output = product_path(planner, output)};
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

    add_made(argv, product_path(planner, name != NULL ? name : "model"));
    free(name);
}

static void add_if_given(struct strings *argv, const char *option, const char *value)
{
    if (value != NULL)
        add_option(argv, option, string_from(span_of(value)));
}

static struct strings *add_trainer(struct planner *planner, const struct stage *learner)
{
    struct strings *argv = add_command(planner, &learner->main);
    size_t seed = planner->pipeline->seed;

    if (seed != NO_SEED && settings_find(&learner->main.options, SPAN("seed")) == NULL)
        add_option(argv, "--seed", string_printf("%zu", seed));
    add_if_given(argv, "--group", planner->request->group);
    add_if_given(argv, "--metric", planner->request->metric);
    add_if_given(argv, planner->variant_option, planner->variant_value);
    if (planner->request->nthreads != 0)
        add_option(argv, "--threads", string_printf("%zu", planner->request->nthreads));
    return argv;
}

static void add_folds(const struct planner *planner, struct strings *argv)
{
    if (planner->request->fold_column != NULL)
        add_if_given(argv, "--folds", planner->request->fold_column);
    else
        add_option(argv, "--cross-validate", string_printf("%zu", planner->pipeline->nfolds));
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
            add_folds(planner, argv);
        } else {
            add_model(planner, learner, argv);
        }
    }
    add_filters(planner, end, pipeline->nstages);
}

/* Where several jobs need the features, they are computed once, into a file. */
static void plan_features_file(struct planner *planner)
{
    begin_job(planner, NULL, FEATURES_FILE);
    add_features(planner);
    planner->plan->nreading = planner->plan->count;
}

static void plan_training_from_file(struct planner *planner)
{
    const struct pipeline *pipeline = planner->pipeline;

    plan_features_file(planner);
    for (size_t i = 0; i < pipeline->nlearners; i++) {
        const struct stage *learner = &pipeline->stages[pipeline->first_learner + i];

        begin_job(planner, FEATURES_FILE, NULL);
        add_model(planner, learner, add_trainer(planner, learner));
    }
}

static struct strings *add_evaluate(struct planner *planner)
{
    struct strings *argv = add_program(planner, "evaluate", 0);

    add_if_given(argv, "--metric", planner->request->metric);
    return argv;
}

static void plan_results(struct planner *planner, const struct findings *findings)
{
    const struct pipeline *pipeline = planner->pipeline;

    if (findings->has_labels) {
        begin_job(planner, PREDICTIONS_FILE, METRICS_FILE);
        add_evaluate(planner);
    }
    if (findings->categories.count > 0) {
        begin_job(planner, FEATURES_FILE, INFOGAIN_FILE);
        add_program(planner, "infogain", 0);
    }
    begin_job(planner, PREDICTIONS_FILE, REPORT_FILE);

    struct strings *argv = add_program(planner, "report", 0);

    strings_add(argv, "--title");
    strings_add(argv,
                pipeline->description != NULL ? pipeline->description : basename(pipeline->path));
    if (findings->categories.count > 0)
        add_option(argv, "--infogain", in_folder(planner, INFOGAIN_FILE));
}

/* The test file is read first, so that a fault in it shows before the training, not after. */
static void plan_experiment(struct planner *planner, const struct findings *findings)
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

/* Cross-validates into a file, with one more option for the trainers unless value is NULL. */
static void plan_variant(struct planner *planner, const char *file, const char *option,
                         const char *value)
{
    planner->variant_option = option;
    planner->variant_value = value;
    begin_job(planner, FEATURES_FILE, file);
    add_verdicts(planner, true);
}

/* The variants are the products so far. Their table is saved, and shown. */
static void plan_comparison(struct planner *planner, const char *table)
{
    const struct names *products = &planner->plan->products;
    const char *const outputs[] = {table, NULL};
    uint32_t nvariants = products->count;

    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        begin_job(planner, NULL, outputs[i]);

        struct strings *argv = add_evaluate(planner);

        for (uint32_t variant = 0; variant < nvariants; variant++)
            add_made(argv, in_folder(planner, names_get(products, variant).data));
    }
}

static bool can_learn_without_features(const struct pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->nstages; i++) {
        const struct setting *setting =
            settings_find(&pipeline->stages[i].main.options, SPAN("no-ngrams"));

        if (setting != NULL && setting->kind == SETTING_ON)
            return false;
    }
    return true;
}

/* `count` is the number of categories that the pattern covers. */
static void plan_without(struct planner *planner, const struct findings *findings,
                         const char *pattern, size_t count)
{
    char *file = string_printf("without-%s.tsv", pattern);

    if (count < findings->categories.count || can_learn_without_features(planner->pipeline))
        plan_variant(planner, file, "--exclude", pattern);
    free(file);
}

static void plan_ablation(struct planner *planner, const struct findings *findings)
{
    const struct names *categories = &findings->categories;
    size_t nlinguistic = 0;

    plan_features_file(planner);
    plan_variant(planner, "all.tsv", NULL, NULL);
    for (uint32_t i = 0; i < categories->count; i++) {
        plan_without(planner, findings, names_get(categories, i).data, 1);
        nlinguistic += span_starts(names_get(categories, i), "lf.");
    }
    if (nlinguistic > 1)
        plan_without(planner, findings, "lf", nlinguistic);
    if (planner->plan->products.count == 1 && !error_is_set(planner->err))
        error_format(planner->err, planner->pipeline->path, 0,
                     "no category of features can be left out; add a stage that runs umustats");
    plan_comparison(planner, ABLATION_FILE);
}

static void plan_learning_curve(struct planner *planner)
{
    static const char *const shares[] = {"0.75", "0.50", "0.25", "0.10"};

    plan_features_file(planner);
    plan_variant(planner, "share-1.00.tsv", NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        char *file = string_printf("share-%s.tsv", shares[i]);

        plan_variant(planner, file, "--train-share", shares[i]);
        free(file);
    }
    plan_comparison(planner, CURVE_FILE);
}

bool plan_make(struct plan *plan, const struct pipeline *pipeline, const struct request *request,
               const struct findings *findings, struct error *err)
{
    struct planner planner = {.plan = plan, .pipeline = pipeline, .request = request, .err = err};
    const struct stage *learner = &pipeline->stages[pipeline->first_learner];

    *plan = (struct plan){0};
    if (request->action == ACTION_EXPERIMENT) {
        plan_experiment(&planner, findings);
    } else if (request->action == ACTION_ABLATE) {
        plan_ablation(&planner, findings);
    } else if (request->action == ACTION_LEARNING_CURVE) {
        plan_learning_curve(&planner);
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

bool plan_record(struct plan *plan, const struct pipeline *pipeline, const struct request *request,
                 const struct names *sources, struct error *err)
{
    struct planner planner = {.plan = plan, .pipeline = pipeline, .request = request, .err = err};

    *plan = (struct plan){0};
    begin_job(&planner, NULL, VERSION_FILE);
    strings_add(add_program(&planner, "runpipe", 0), "--version");
    begin_job(&planner, NULL, HASHES_FILE);

    struct strings *argv = add_program(&planner, "sha256sum", 0);

    strings_add(argv, "--");
    for (uint32_t i = 0; i < sources->count; i++)
        strings_add(argv, names_get(sources, i).data);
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
    names_free(&plan->products);
    *plan = (struct plan){0};
}
