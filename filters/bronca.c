#include "common/formats/input/normalize.h"
#include "common/library/engine.h"
#include "common/stages/predict.h"
#include "filters/cli/input_options.h"
#include "filters/cli/verdict_options.h"

struct input {
    struct input_options options;
    struct arguments files;
};

static bool read_input(void *context, struct output *rows, struct error *err)
{
    const struct input *input = context;

    return normalize(input->files.items, input->files.count, &input->options, rows, err);
}

int main(int argc, char **argv)
{
    struct input input = {0};
    struct engine_options wanted = {0};
    struct verdict_options verdicts = VERDICT_DEFAULTS;
    const struct option_spec specs[] = {
        {"fast", NULL, "use the linear ready model alone", .flag = &wanted.fast},
        {"model", "FILE", "use a model of your own", .text = &wanted.model},
        {"lexicons", "DIR", "add or override word lists, as umustats does",
         .list = &wanted.extractor.directories},
        {"rules", "FILE", "phrases that are always flagged, or never count",
         .text = &wanted.extractor.rules},
        EXPLAIN_OPTION_SPECS(verdicts),
        VERDICT_OPTION_SPECS(verdicts),
        THREADS_OPTION_SPEC(wanted.extractor.nthreads),
        INPUT_OPTION_SPECS(input.options),
        {0},
    };
    const struct program program = {
        .name = "bronca",
        .operands = "[FILE...]",
        .summary = "Say which posts are aggressive: the whole pipeline, in one process.",
        .max_operands = SIZE_MAX,
        .options = specs,
    };
    struct error err = {0};
    struct engine engine;

    input.files = input_files(&input.options, program_start(&program, argc, argv));
    if (wanted.fast && wanted.model != NULL)
        program_misused("--fast names a ready model, and --model one of yours; give one");

    bool ok = engine_open(&engine, &wanted, &err)
        && predict_texts(engine.model, engine.extractor, read_input, &input, &verdicts,
                         program_output(), &err);

    engine_close(&engine);
    return program_finish(ok, &err);
}
