#include <unistd.h>

#include "common/tools/metrics/bootstrap.h"
#include "common/tools/metrics/evaluate.h"
#include "filters/cli/program.h"

static struct evaluate_options options = {
    .prefix = "", .against_prefix = "", .seed = BOOTSTRAP_SEED};
static const char *metric;

static const struct option_spec OPTIONS[] = {
    {"prefix", "TEXT", "score the predictor that was given this prefix", .text = &options.prefix},
    {"label", "NAME", "of several labels, score label.NAME alone", .text = &options.label},
    {"metric", METRIC_CHOICES, "for intervals and comparisons (default: f1, or macro-f1)",
     .text = &metric},
    {"by", "COLUMN", "list the scores for each value of COLUMN instead", .text = &options.by},
    {"classes", NULL, "list the scores of each class instead", .flag = &options.classes},
    {"confusion", NULL, "print the confusion matrix instead", .flag = &options.confusion},
    {"against", "FILE", "compare with another run on the same rows", .text = &options.against},
    {"against-prefix", "TEXT", "the other run's prefix", .text = &options.against_prefix},
    {"precision", "P", "find the threshold that gives this precision", .real = &options.precision,
     .min = 0.01, .max = 1},
    {"thresholds", NULL, "list precision and recall by threshold instead",
     .flag = &options.thresholds},
    {"rate", "R", "your share of aggressive posts (default: the input's)", .real = &options.rate,
     .min = 0.000001, .max = 0.999},
    {"seed", "N", "seed of the bootstrap (default: 1)", .count = &options.seed},
    {0},
};

static const struct program EVALUATE = {
    .name = "evaluate",
    .operands = "[FILE...]",
    .summary = "Score a stream of predictions against its labels, or compare several.",
    .max_operands = SIZE_MAX,
    .options = OPTIONS,
};

static void check_usage(size_t nfiles)
{
    int ntables = options.thresholds + options.classes + options.confusion + (options.by != NULL);

    if (ntables + (nfiles > 1) > 1)
        program_misused("--by, --classes, --confusion, --thresholds and several files each give a "
                        "table of their own; choose one");
    if (options.precision > 0 && (ntables > 0 || nfiles > 1))
        program_misused("--precision adds to the list of one file's scores, not to a table");
    if (options.against != NULL && options.by == NULL && (ntables > 0 || nfiles > 1))
        program_misused("--against adds to the list of one file's scores, or to --by");
    if (options.rate > 0 && options.precision == 0 && !options.thresholds)
        program_misused("--rate needs --precision or --thresholds");
    if (options.against_prefix[0] != '\0' && options.against == NULL)
        program_misused("--against-prefix needs --against");
}

int main(int argc, char **argv)
{
    struct arguments files = program_start(&EVALUATE, argc, argv);
    struct buffer *out = &program_output()->pending;
    struct error err = {0};

    check_usage(files.count);
    if (!metric_parse(metric, &options.metric, &err))
        program_misused("%s", err.message);
    options.aligned = isatty(STDOUT_FILENO);

    bool ok = files.count > 1
        ? evaluate_runs(files, &options, out, &err)
        : evaluate_run(files.count > 0 ? files.items[0] : NULL, &options, out, &err);

    return program_finish(ok, &err);
}
