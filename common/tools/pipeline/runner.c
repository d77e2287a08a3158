#include "common/tools/pipeline/runner.h"

#include <unistd.h>

#include "common/base/archive.h"
#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/language/lexicon/lexicon.h"
#include "common/tools/pipeline/script.h"
#include "common/tools/pipeline/sources.h"
#include "common/tools/pipeline/staging.h"
#include "common/tools/pipeline/survey.h"

/* An earlier experiment's scores must not pass for those of one that has none, so all of these are
 * replaced or removed. */
static const char *const EXPERIMENT_FILES[] = {
    METRICS_FILE, INFOGAIN_FILE, COMMANDS_FILE, VERSION_FILE, HASHES_FILE, NULL,
};

static bool writes_folder(const struct request *request)
{
    return request->action != ACTION_PREDICT && request->action != ACTION_CROSS_VALIDATE;
}

static const char *const *outdated_files(const struct request *request)
{
    static const char *const none[] = {NULL};

    return request->action == ACTION_EXPERIMENT ? EXPERIMENT_FILES : none;
}

static void add_likely_categories(struct names *categories, const char *program)
{
    if (strcmp(program, "umustats") != 0) {
        names_add(categories, strcmp(program, "embed") == 0 ? SPAN("emb") : SPAN("lf"));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(CATEGORIES); i++) {
        char *name = string_printf("lf.%s", CATEGORIES[i]);

        names_add(categories, span_of(name));
        free(name);
    }
}

/* The plan before any row has been read. */
static bool plan_likely(struct plan *plan, const struct pipeline *pipeline,
                        const struct request *request, struct error *err)
{
    struct findings findings = {.has_labels = true};

    for (size_t i = 1; i < pipeline->first_learner; i++)
        add_likely_categories(&findings.categories,
                              basename(pipeline->stages[i].main.words.items[0]));

    bool ok = plan_make(plan, pipeline, request, &findings, err);

    names_free(&findings.categories);
    return ok;
}

bool pipeline_print(const struct pipeline *pipeline, const struct request *request,
                    struct buffer *out, struct error *err)
{
    struct plan plan;
    bool ok = plan_likely(&plan, pipeline, request, err);

    if (ok)
        script_put_plan(out, &plan, writes_folder(request) ? request->folder : NULL);
    plan_free(&plan);
    return ok;
}

/* A run in progress, whose jobs write in a hidden folder or a nameless file. */
struct execution {
    const struct pipeline *pipeline;
    const struct request *asked;
    struct request diverted;
    struct plan plan;
    struct names sources;
};

static bool run_jobs(const struct plan *plan, size_t first, size_t end, struct error *err)
{
    bool ok = true;

    for (size_t i = first; ok && i < end; i++)
        ok = job_run(&plan->jobs[i], err);
    return ok;
}

/* To train on top of the folder's own model, with --base, is to ask for it to be replaced. */
static bool is_our_model(const char *path)
{
    struct error unreadable = {0};
    struct span start = SPAN("");
    bool is_model = file_map_start(path, TELLING_START, &start, &unreadable)
        && span_ends(span_of(describe_file(start)), "model");

    file_unmap(start);
    return is_model;
}

static bool spares_in_folder(const struct execution *run, const char *name, struct error *err)
{
    char *target = string_printf("%s/%s", run->asked->folder, name);
    bool ok = is_our_model(target) || sources_spare(&run->sources, target, err);

    free(target);
    return ok;
}

static bool spares_sources(const struct execution *run, struct error *err)
{
    const struct names *products = &run->plan.products;
    bool ok = true;

    if (!writes_folder(run->asked))
        return run->asked->output == NULL || sources_spare(&run->sources, run->asked->output, err);
    for (uint32_t i = 0; ok && i < products->count; i++)
        ok = spares_in_folder(run, names_get(products, i).data, err);
    for (const char *const *name = outdated_files(run->asked); ok && *name != NULL; name++)
        ok = spares_in_folder(run, *name, err);
    return ok;
}

static bool record_commands(const struct execution *run, const struct findings *findings,
                            struct error *err)
{
    char *path = string_printf("%s/%s", run->diverted.folder, COMMANDS_FILE);
    struct buffer script = {0};
    struct replacement file;
    struct plan plan;
    bool ok = plan_make(&plan, run->pipeline, run->asked, findings, err);

    if (ok)
        script_put_plan(&script, &plan, run->asked->folder);
    ok = ok && replacement_open(&file, path, err)
        && replacement_close(&file, replacement_write(&file, buffer_span(&script), err), err);
    plan_free(&plan);
    buffer_free(&script);
    free(path);
    return ok;
}

static bool record_sources(const struct execution *run, struct error *err)
{
    struct plan plan;
    bool ok = plan_record(&plan, run->pipeline, &run->diverted, &run->sources, err)
        && run_jobs(&plan, 0, plan.count, err);

    plan_free(&plan);
    return ok;
}

/* The reading jobs have written the test rows, if any, and then the training rows. */
static bool plan_again(struct execution *run, struct error *err)
{
    struct plan *plan = &run->plan;
    struct survey survey;
    bool ok = survey_rows(&survey, plan->jobs[plan->nreading - 1].output,
                          plan->nreading > 1 ? plan->jobs[0].output : NULL, err);

    if (ok && survey.nrepeated > 0)
        notice("warning: %zu of %zu test texts also occur in training, which flatters any "
               "score; remove them from one of the files",
               survey.nrepeated, survey.ntested);
    plan_free(plan);
    ok = ok && plan_make(plan, run->pipeline, &run->diverted, &survey.findings, err)
        && spares_sources(run, err);
    if (ok && run->asked->action == ACTION_EXPERIMENT)
        ok = record_commands(run, &survey.findings, err) && record_sources(run, err);
    names_free(&survey.findings.categories);
    return ok;
}

static bool execute(const struct pipeline *pipeline, const struct request *asked,
                    const struct request *diverted, struct error *err)
{
    struct execution run = {.pipeline = pipeline, .asked = asked, .diverted = *diverted};
    struct plan *plan = &run.plan;
    bool ok = plan_likely(plan, pipeline, diverted, err);

    sources_of_plan(&run.sources, plan, pipeline);
    if (asked->action == ACTION_EXPERIMENT || asked->output != NULL)
        sources_in_folders(&run.sources, pipeline);
    ok = ok && spares_sources(&run, err) && run_jobs(plan, 0, plan->nreading, err);
    if (ok && (asked->action == ACTION_EXPERIMENT || asked->action == ACTION_ABLATE))
        ok = plan_again(&run, err);
    ok = ok && run_jobs(plan, plan->nreading, plan->count, err);
    for (size_t i = 0; i < plan->nreading; i++)
        unlink(plan->jobs[i].output);
    names_free(&run.sources);
    plan_free(plan);
    return ok;
}

static bool run_staged(const struct pipeline *pipeline, const struct request *request,
                       struct error *err)
{
    struct request diverted = *request;
    struct staging staging;
    bool ok = staging_open(&staging, request->folder, err);

    diverted.folder = staging.path;
    ok = ok && execute(pipeline, request, &diverted, err)
        && staging_commit(&staging, outdated_files(request), err);
    staging_close(&staging);
    return ok;
}

static bool run_unstaged(const struct pipeline *pipeline, const struct request *request,
                         struct error *err)
{
    struct request diverted = *request;
    struct replacement file;

    if (request->folder != NULL && !staging_recover(request->folder, err))
        return false;
    if (request->output == NULL)
        return execute(pipeline, request, request, err);
    if (!replacement_open(&file, request->output, err))
        return false;
    if (file.temporary != NULL)
        diverted.output = file.temporary;
    return replacement_close(&file, execute(pipeline, request, &diverted, err), err);
}

bool pipeline_run(const struct pipeline *pipeline, const struct request *request, struct error *err)
{
    jobs_begin();

    bool ok = writes_folder(request) ? run_staged(pipeline, request, err)
                                     : run_unstaged(pipeline, request, err);

    jobs_end();
    return ok;
}
