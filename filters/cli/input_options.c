#include "filters/cli/input_options.h"

struct arguments input_files(const struct input_options *options, struct arguments operands)
{
    static char *standard_input[] = {"-"};

    for (size_t i = 0; i < options->conditions.count; i++)
        if (strchr(options->conditions.items[i], '=') == NULL)
            program_misused("--where takes a column and its values, as in language=es");
    if (options->format == INPUT_LINES && options->columns != NULL)
        program_misused("--format lines has no columns for --columns to name");
    if (options->positive != NULL && options->positive[0] == '\0')
        program_misused("--positive needs at least one value");
    return operands.count > 0 ? operands : (struct arguments){standard_input, 1};
}
