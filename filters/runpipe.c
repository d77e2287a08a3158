#include "common/learning/core/folds.h"
#include "common/tools/pipeline/runner.h"
#include "filters/cli/program.h"

static struct arguments sets, skips, input_options, test_options;
static struct strings derived_options;
static size_t nfolds, seed = NO_SEED;
static struct request request;
static bool print;

static const struct option_spec OPTIONS[] = {
    {"set", "NAME=VALUE", "change a file's path, or a STAGE.OPTION; may be repeated",
     .list = &sets},
    {"skip", "STAGE", "leave a stage out; may be repeated", .list = &skips},
    {"input-option", "WORD", "give the first stage this argument; may be repeated",
     .list = &input_options},
    {"test-option", "WORD", "the same for TEST (default: the input options)",
     .list = &test_options},
    {"folds", "K", "cross-validate in K folds (default: the pipeline's, or 10)", .count = &nfolds,
     .min = 2, .max = MAX_FOLDS},
    {"group", "COLUMN", "keep rows with the same COLUMN in one fold", .text = &request.group},
    {"seed", "N", "seed of the folds and learners (default: the pipeline's)", .count = &seed},
    THREADS_OPTION_SPEC(request.nthreads),
    {"output", "FILE", "write the verdicts to FILE, whole or not at all", .text = &request.output},
    {"print", NULL, "print the equivalent shell commands, and run nothing", .flag = &print},
    {0},
};

static const struct program RUNPIPE = {
    .name = "runpipe",
    .operands = "PIPELINE ACTION [OPERAND...]",
    .summary = "Run the programs of a pipeline file, or of a bundled pipeline such as fast or\n"
               "run1. The actions are:\n\n"
               "  train DIR [FILE...]          save the model in DIR\n"
               "  predict DIR [FILE...]        print the verdicts of the model in DIR\n"
               "  cross-validate [FILE...]     print out-of-fold verdicts\n"
               "  experiment DIR TRAIN [TEST]  save model, verdicts, scores and a report in DIR",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .options = OPTIONS,
};

static enum action parse_action(const char *word)
{
    static const char *const names[] = {"train", "predict", "cross-validate", "experiment"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(word, names[i]) == 0)
            return (enum action)i;
    program_misused("unknown action \"%s\"; after the pipeline file, write train, predict, "
                    "cross-validate or experiment",
                    word);
}

/* A test file may lack labels. If it is as long as the training file, it would take that one's
 * --labels without a word. */
static void derive_test_options(struct strings *derived)
{
    bool about_labels = false;

    for (size_t i = 0; i < input_options.count; i++) {
        struct span word = span_of(input_options.items[i]);

        about_labels |= span_starts(word, "--label-") || span_starts(word, "--positive");
        if (span_is(word, "--labels"))
            i++;
        else if (!span_starts(word, "--labels="))
            strings_add(derived, word.data);
    }
    if (about_labels)
        strings_add(derived, "--optional-label");
}

static void parse_request(const char *action, char **operands, size_t count)
{
    request.action = parse_action(action);
    if (request.action != ACTION_CROSS_VALIDATE) {
        if (count == 0 || operands[0][0] == '\0')
            program_misused("%s needs the folder of the model", action);
        request.folder = *operands++;
        count--;
    }
    request.input = (struct input){operands, count, input_options.items, input_options.count};
    if (request.action == ACTION_EXPERIMENT) {
        if (count < 1 || count > 2)
            program_misused("experiment takes a folder, a training file and perhaps a test file");

        struct arguments options = test_options.count > 0 ? test_options : input_options;

        if (count == 2 && test_options.count == 0 && strcmp(operands[0], operands[1]) != 0) {
            derive_test_options(&derived_options);
            options = (struct arguments){derived_options.items, derived_options.count};
        }
        request.input.nfiles = 1;
        request.test = (struct input){operands + 1, count - 1, options.items, options.count};
    }
    if (request.output != NULL
        && (request.action == ACTION_TRAIN || request.action == ACTION_EXPERIMENT))
        program_misused("%s writes only in its folder; drop --output", action);
    if (test_options.count > 0 && request.test.nfiles == 0)
        program_misused("--test-option needs an experiment with a test file");
}

int main(int argc, char **argv)
{
    struct arguments operands = program_start(&RUNPIPE, argc, argv);

    parse_request(operands.items[1], operands.items + 2, operands.count - 2);

    struct error err = {0};
    struct overrides overrides = {sets.items, sets.count, skips.items, skips.count};
    struct pipeline *pipeline = pipeline_load(operands.items[0], &overrides, &err);

    if (pipeline != NULL && nfolds != 0)
        pipeline->nfolds = nfolds;
    if (pipeline != NULL && seed != NO_SEED)
        pipeline->seed = seed;

    bool ok = pipeline != NULL
        && (print ? pipeline_print(pipeline, &request, &program_output()->pending, &err)
                  : pipeline_run(pipeline, &request, &err));

    pipeline_free(pipeline);
    strings_free(&derived_options);
    return program_finish(ok, &err);
}
