#include "common/formats/input/normalize.h"
#include "filters/cli/input_options.h"

int main(int argc, char **argv)
{
    struct input_options options = {0};
    const struct option_spec specs[] = {INPUT_OPTION_SPECS(options), {0}};
    const struct program program = {
        .name = "normalize",
        .operands = "[FILE...]",
        .summary = "Turn lists, tables, workbooks, JSON and exported chats into the stream.",
        .max_operands = SIZE_MAX,
        .options = specs,
    };
    struct arguments files = input_files(&options, program_start(&program, argc, argv));
    struct error err = {0};

    return program_finish(normalize(files.items, files.count, &options, program_output(), &err),
                          &err);
}
