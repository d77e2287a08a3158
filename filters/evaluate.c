#include <unistd.h>

#include "common/base/notice.h"
#include "common/tools/metrics/bootstrap.h"
#include "common/tools/metrics/evaluate.h"
#include "filters/cli/program.h"

static struct evaluate_options options = {
    .prefix = "", .against_prefix = "", .seed = BOOTSTRAP_SEED};

static const struct option_spec OPTIONS[] = {
    {"prefix", "TEXT", "score the predictor that was given this prefix", .text = &options.prefix},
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
    .operands = "[FILE]",
    .summary = "Score a stream of predictions against its labels.",
    .max_operands = 1,
    .options = OPTIONS,
};

int main(int argc, char **argv)
{
    struct arguments files = program_start(&EVALUATE, argc, argv);

    if (options.thresholds && (options.precision > 0 || options.against != NULL))
        program_misused("--thresholds prints a table of its own; drop --precision and --against");
    if (options.rate > 0 && options.precision == 0 && !options.thresholds)
        program_misused("--rate needs --precision or --thresholds");
    if (options.against_prefix[0] != '\0' && options.against == NULL)
        program_misused("--against-prefix needs --against");
    options.aligned = isatty(STDOUT_FILENO);

    struct error err = {0};
    struct buffer caveat = {0};
    struct stream *in = stream_open(files.count > 0 ? files.items[0] : NULL, NULL, &err);
    bool ok =
        in != NULL && evaluate_stream(in, &options, &program_output()->pending, &caveat, &err);

    if (ok && caveat.len > 0)
        notice("%s", buffer_string(&caveat));
    buffer_free(&caveat);
    stream_close(in);
    return program_finish(ok, &err);
}
