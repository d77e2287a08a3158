/* The build's tool for making models/forms.table. */
#include "common/base/file.h"
#include "common/language/spanish/compile.h"
#include "filters/cli/program.h"

enum { OUR_FORMS, APERTIUM, AFFIXES, STEMS, NSOURCES, TABLE = NSOURCES };

int main(int argc, char **argv)
{
    const struct program program = {
        .name = "compile_forms",
        .operands = "OUR_FORMS APERTIUM_FORMS HUNSPELL.aff HUNSPELL.dic TABLE",
        .summary = "Compile the table of Spanish word forms.",
        .min_operands = NSOURCES + 1,
        .max_operands = NSOURCES + 1,
        .options = &(struct option_spec){0},
    };
    char **paths = program_start(&program, argc, argv).items;
    struct form_collection collection = {0};
    struct span sources[NSOURCES] = {0};
    struct error err = {0};

    for (size_t i = 0; i < NSOURCES; i++)
        if (!file_map(paths[i], &sources[i], &err))
            return program_finish(false, &err);
    collect_apertium(&collection, sources[OUR_FORMS]);
    collection.source++;
    collect_apertium(&collection, sources[APERTIUM]);
    collection.source++;
    collect_hunspell(&collection, sources[AFFIXES], sources[STEMS]);
    return program_finish(save_forms(&collection, paths[TABLE], &err), &err);
}
