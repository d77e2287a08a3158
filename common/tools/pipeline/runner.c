#include "common/tools/pipeline/runner.h"

#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/tools/pipeline/script.h"
#include "common/tools/pipeline/staging.h"
#include "common/tools/pipeline/survey.h"

static bool writes_folder(const struct request *request)
{
    return request->action == ACTION_TRAIN || request->action == ACTION_EXPERIMENT;
}

static struct findings likely_findings(const struct pipeline *pipeline)
{
    return (struct findings){.has_features = pipeline->first_learner > 1, .has_labels = true};
}

static bool put_script(const struct pipeline *pipeline, const struct request *request,
                       struct findings findings, struct buffer *out, struct error *err)
{
    struct plan plan;
    bool ok = plan_make(&plan, pipeline, request, findings, err);

    if (ok)
        script_put_plan(out, &plan, writes_folder(request) ? request->folder : NULL);
    plan_free(&plan);
    return ok;
}

bool pipeline_print(const struct pipeline *pipeline, const struct request *request,
                    struct buffer *out, struct error *err)
{
    return put_script(pipeline, request, likely_findings(pipeline), out, err);
}

static bool run_jobs(const struct plan *plan, size_t first, size_t end, struct error *err)
{
    bool ok = true;

    for (size_t i = first; ok && i < end; i++)
        ok = job_run(&plan->jobs[i], err);
    return ok;
}

static bool record_commands(const struct pipeline *pipeline, const struct request *request,
                            struct findings findings, const char *staged, struct error *err)
{
    char *path = string_printf("%s/%s", staged, COMMANDS_FILE);
    struct buffer script = {0};
    struct replacement file;
    bool ok = put_script(pipeline, request, findings, &script, err)
        && replacement_open(&file, path, err)
        && replacement_close(&file, replacement_write(&file, buffer_span(&script), err), err);

    buffer_free(&script);
    free(path);
    return ok;
}

/* Surveys what the plan's reading jobs wrote: the test rows, if any, then the training rows. */
static bool survey_and_warn(const struct plan *plan, struct findings *findings, struct error *err)
{
    struct survey survey;

    if (!survey_rows(&survey, plan->jobs[plan->nreading - 1].output,
                     plan->nreading > 1 ? plan->jobs[0].output : NULL, err))
        return false;
    if (survey.nrepeated > 0)
        notice("warning: %zu of %zu test texts also occur in training, which flatters any "
               "score; remove them from one of the files",
               survey.nrepeated, survey.ntested);
    *findings = survey.findings;
    return true;
}

static bool run_in(const char *folder, const struct pipeline *pipeline,
                   const struct request *request, struct error *err)
{
    struct request moved = *request;
    struct findings findings = likely_findings(pipeline);
    struct plan plan;

    moved.folder = folder;

    bool ok =
        plan_make(&plan, pipeline, &moved, findings, err) && run_jobs(&plan, 0, plan.nreading, err);

    if (ok && request->action == ACTION_EXPERIMENT) {
        ok = survey_and_warn(&plan, &findings, err);
        plan_free(&plan);
        ok = ok && plan_make(&plan, pipeline, &moved, findings, err)
            && record_commands(pipeline, request, findings, folder, err);
    }
    ok = ok && run_jobs(&plan, plan.nreading, plan.count, err);
    for (size_t i = 0; i < plan.nreading; i++)
        unlink(plan.jobs[i].output);
    plan_free(&plan);
    return ok;
}

static bool run_staged(const struct pipeline *pipeline, const struct request *request,
                       struct error *err)
{
    /* An earlier experiment's scores must not pass for those of one that has none. */
    static const char *const optional[] = {METRICS_FILE, INFOGAIN_FILE, NULL},
                             *const none[] = {NULL};
    struct staging staging;
    bool ok = staging_open(&staging, request->folder, err)
        && run_in(staging.path, pipeline, request, err)
        && staging_commit(&staging, request->action == ACTION_EXPERIMENT ? optional : none, err);

    staging_close(&staging);
    return ok;
}

static bool run_into_file(const struct pipeline *pipeline, const struct request *request,
                          struct error *err)
{
    struct request diverted = *request;
    struct replacement file;

    if (!replacement_open(&file, request->output, err))
        return false;
    if (file.temporary != NULL)
        diverted.output = file.temporary;
    return replacement_close(&file, run_in(request->folder, pipeline, &diverted, err), err);
}

bool pipeline_run(const struct pipeline *pipeline, const struct request *request, struct error *err)
{
    jobs_begin();

    bool ok = writes_folder(request) ? run_staged(pipeline, request, err)
        : request->output != NULL    ? run_into_file(pipeline, request, err)
                                     : run_in(request->folder, pipeline, request, err);

    jobs_end();
    return ok;
}
