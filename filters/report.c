#include "common/tools/report/report.h"
#include "filters/cli/program.h"

static struct report_options options = {.prefix = ""};

static const struct option_spec OPTIONS[] = {
    {"title", "TEXT", "the page's heading", .text = &options.title},
    {"infogain", "FILE", "also chart this output of infogain", .text = &options.infogain},
    {"top", "N", "posts in each list (default: 15 mistakes, 200 to review)", .count = &options.top,
     .min = 1, .max = REPORT_MAX_POSTS},
    {"prefix", "TEXT", "show the predictor that was given this prefix", .text = &options.prefix},
    {0},
};

static const struct program REPORT = {
    .name = "report",
    .operands = "[FILE]",
    .summary = "Turn a stream of predictions into one HTML page.",
    .max_operands = 1,
    .options = OPTIONS,
};

int main(int argc, char **argv)
{
    struct arguments files = program_start(&REPORT, argc, argv);
    struct error err = {0};
    struct stream *in = stream_open(files.count > 0 ? files.items[0] : NULL, NULL, &err);
    bool ok = in != NULL && report_write(in, &options, &program_output()->pending, &err);

    stream_close(in);
    return program_finish(ok, &err);
}
