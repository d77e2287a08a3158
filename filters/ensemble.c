#include "common/stages/ensemble.h"
#include "common/base/memory.h"
#include "filters/cli/verdict_options.h"

static struct ensemble_member *parse_members(struct arguments operands)
{
    struct ensemble_member *members = allocate(operands.count, sizeof *members);

    for (size_t i = 0; i < operands.count; i++)
        if (!ensemble_parse_member(operands.items[i], &members[i])) {
            free(members);
            program_misused("\"%s\" has no weight above 0; write it like bert.=2",
                            operands.items[i]);
        }
    return members;
}

int main(int argc, char **argv)
{
    struct verdict_options options = VERDICT_DEFAULTS;
    const struct option_spec specs[] = {
        {"threshold", "P", "flag from this mean probability up (default: 0.4)",
         .real = &options.classifier.threshold, .min = 0, .max = 1},
        {"prefix", "TEXT", "name the merged columns TEXTprediction and so on",
         .text = &options.prefix},
        {"keep-features", NULL, "pass on the features and tokens", .flag = &options.keep_features},
        {"no-header", NULL, "leave out the header row", .flag = &options.no_header},
        {0},
    };
    const struct program program = {
        .name = "ensemble",
        .operands = "[PREFIX[=WEIGHT]...]",
        .summary = "Merge the probabilities of several predictors into one verdict.",
        .max_operands = SIZE_MAX,
        .options = specs,
    };
    struct arguments operands = program_start(&program, argc, argv);
    struct ensemble_member *members = parse_members(operands);
    struct error err = {0};
    struct stream *in = stream_open(NULL, program_output(), &err);
    bool ok =
        in != NULL && ensemble_rows(in, members, operands.count, &options, program_output(), &err);

    stream_close(in);
    free(members);
    return program_finish(ok, &err);
}
