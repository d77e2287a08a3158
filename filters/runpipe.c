#include <math.h>

#include "common/base/number.h"
#include "common/learning/core/folds.h"
#include "common/learning/core/metric.h"
#include "common/tools/pipeline/runner.h"
#include "filters/cli/program.h"

static struct arguments sets, skips, input_options, test_options;
static struct strings derived_options;
static const char *folds;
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
    {"folds", "K", "a number of folds, or their column (default: the pipeline's)", .text = &folds},
    {"metric", METRIC_CHOICES, "to tune for and to compare by (default: f1, or macro-f1)",
     .text = &request.metric},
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
               "  experiment DIR TRAIN [TEST]  save model, verdicts, scores and a report in DIR\n"
               "  ablate DIR [FILE...]         compare runs without each category of features\n"
               "  learning-curve DIR [FILE...] compare runs on fewer and fewer rows",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .options = OPTIONS,
};

static enum action parse_action(const char *word)
{
    static const char *const names[] = {"train",      "predict", "cross-validate",
                                        "experiment", "ablate",  "learning-curve"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(word, names[i]) == 0)
            return (enum action)i;
    program_misused("unknown action \"%s\"; after the pipeline file, write train, predict, "
                    "cross-validate, experiment, ablate or learning-curve",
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
            program_misused("%s needs the folder of the model or the results", action);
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
    if (request.output != NULL && request.action != ACTION_PREDICT
        && request.action != ACTION_CROSS_VALIDATE)
        program_misused("%s writes only in its folder; drop --output", action);
    if (test_options.count > 0 && request.test.nfiles == 0)
        program_misused("--test-option needs an experiment with a test file");
}

static void parse_folds_and_metric(void)
{
    struct error err = {0};
    struct metric metric;
    double number;

    if (!metric_parse(request.metric, &metric, &err))
        program_misused("%s", err.message);
    if (folds == NULL || !parse_number(span_of(folds), &number)) {
        request.fold_column = folds;
        return;
    }
    if (number < 2 || number > MAX_FOLDS || number != floor(number))
        program_misused("--folds takes a whole number from 2 to %d, or a column, not \"%s\"",
                        MAX_FOLDS, folds);
    nfolds = (size_t)number;
}

int main(int argc, char **argv)
{
    struct arguments operands = program_start(&RUNPIPE, argc, argv);

    parse_request(operands.items[1], operands.items + 2, operands.count - 2);
    parse_folds_and_metric();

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
