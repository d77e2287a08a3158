#include "common/formats/input/normalize.h"
#include "filters/cli/program.h"

static void check_options(const struct input_options *options)
{
    if (options->labels_path != NULL && options->chosen[ROLE_LABEL] != NULL)
        program_misused("--labels and --label-column both say where the labels are; give one");
    if (options->format == FORMAT_LINES && options->columns != NULL)
        program_misused("--format lines has no columns for --columns to name");
    if (options->positive != NULL && options->positive[0] == '\0')
        program_misused("--positive needs at least one value");
}

int main(int argc, char **argv)
{
    struct input_options options = {0};
    const struct option_spec specs[] = {
        {"format", FORMAT_NAMES, "the form of the input (default: auto)",
         .choice = &options.format},
        {"encoding", "E", "its encoding, as iconv names it (default: UTF-8)",
         .text = &options.encoding},
        {"columns", "NAME,...", "the columns of input without a header", .text = &options.columns},
        {"text-column", "C", "the text's column, by name or number",
         .text = &options.chosen[ROLE_TEXT]},
        {"label-column", "C", "the label's column", .text = &options.chosen[ROLE_LABEL]},
        {"optional-label", NULL, "accept a file without labels", .flag = &options.optional_label},
        {"id-column", "C", "the id's column", .text = &options.chosen[ROLE_ID]},
        {"positive", "VALUE,...", "the labels that mean aggressive", .text = &options.positive},
        {"labels", "FILE", "take the labels from FILE, one a line", .text = &options.labels_path},
        {"rejects", "FILE", "add bad records to FILE and carry on", .text = &options.rejects_path},
        {0},
    };
    const struct program program = {
        .name = "normalize",
        .operands = "[FILE...]",
        .summary = "Turn plain lines, TSV, CSV or JSON Lines, gzipped or not, into the stream.",
        .max_operands = SIZE_MAX,
        .options = specs,
    };
    struct arguments files = program_start(&program, argc, argv);
    char *standard_input[] = {"-"};
    struct error err = {0};

    check_options(&options);
    if (files.count == 0)
        files = (struct arguments){standard_input, 1};
    return program_finish(normalize(files.items, files.count, &options, program_output(), &err),
                          &err);
}
