#include "common/learning/linear/train.h"
#include "filters/cli/program.h"

static void check_usage(const struct svm_options *options, size_t noperands)
{
    const struct verdict_options *verdicts = &options->verdicts;

    if (options->folds == 0 && noperands == 0)
        program_misused("missing operand; expected MODEL, or --cross-validate K");
    if (options->folds > 0 && noperands > 0)
        program_misused("--cross-validate writes predictions, not a model; leave out MODEL");
    if (options->folds == 0
        && (options->explain || verdicts->prefix[0] != '\0' || verdicts->keep_features
            || verdicts->no_header))
        program_misused(
            "--explain, --prefix, --keep-features and --no-header need --cross-validate");
    if (options->inner_folds == 1)
        program_misused("--inner-folds takes 0, or 2 and up");
    if (options->base != NULL
        && (options->excluded.count > 0 || options->ignore_mentions || options->ignore_identities
            || options->scaling != SCALING_GENTLE))
        program_misused("--base decides what is read and how it is scaled; leave out --exclude, "
                        "--ignore-mentions, --ignore-identities and --scaling");
}

static unsigned patterns_not_among(const char *list)
{
    struct span rest = span_of(list);
    unsigned unused = ~0U;

    do {
        struct span name = span_cut(&rest, ',');

        if (pattern_named(name) == NPATTERNS)
            program_misused("no kind of n-gram is called \"%.*s\"; svmtrain(1) lists them",
                            SPAN_QUOTED(name));
        unused &= ~(1U << pattern_named(name));
    } while (rest.len > 0);
    return unused;
}

int main(int argc, char **argv)
{
    struct svm_options options = SVM_DEFAULTS;
    const char *kinds = NULL;
    const struct option_spec specs[] = {
        {"cross-validate", "K", "write out-of-fold predictions instead of a model",
         .count = &options.folds, .min = 2, .max = MAX_FOLDS},
        {"explain", NULL, "add the reasons to out-of-fold predictions", .flag = &options.explain},
        {"group", "COLUMN", "keep rows that agree in COLUMN in one fold", .text = &options.group},
        {"base", "MODEL", "start from MODEL, or from \"default\"", .text = &options.base},
        {"no-ngrams", NULL, "learn from the feature columns alone", .flag = &options.no_ngrams},
        {"ngrams", "KIND,...", "use only these, such as word,chars (default: all)", .text = &kinds},
        {"max-ngrams", "N", "n-grams to keep in the model (default: 250000)",
         .count = &options.max_ngrams, .min = 1, .max = 1e8},
        {"no-passages", NULL, "judge long posts only as a whole", .flag = &options.no_passages},
        {"exclude", "PATTERN", "leave out the features that match; may be repeated",
         .list = &options.excluded},
        {"ignore-mentions", NULL, "make no n-grams of mentions and links",
         .flag = &options.ignore_mentions},
        {"ignore-identities", NULL, "read all neutral words for groups as one word",
         .flag = &options.ignore_identities},
        {"cost", "C", "the price of training errors (default: searched for)", .real = &options.cost,
         .min = 1e-9, .max = 1e9},
        {"tolerance", "T", "when the solver stops (default: 0.1)", .real = &options.tolerance,
         .min = 1e-6, .max = 1},
        {"scaling", SCALING_CHOICES, "of the features (default: gentle)",
         .choice = &options.scaling},
        {"class-weight", CLASS_WEIGHT_CHOICES, "of the two labels (default: balanced)",
         .choice = &options.class_weight},
        {"calibration", CALIBRATION_CHOICES, "of probability and threshold (default: platt)",
         .choice = &options.calibration},
        {"inner-folds", "K", "to choose cost and calibration on, or 0 (default: 5)",
         .count = &options.inner_folds, .min = 0, .max = 20},
        {"seed", "N", "seed of the folds and the solver (default: 1)", .count = &options.seed},
        THREADS_OPTION_SPEC(options.threads),
        {"verbose", NULL, "report each cost tried, and the objective", .flag = &options.verbose},
        VERDICT_OPTION_SPECS(options.verdicts),
        {0},
    };
    const struct program program = {
        .name = "svmtrain",
        .operands = "[MODEL]",
        .summary = "Learn to tell aggressive posts from the labelled stream on standard input.",
        .max_operands = 1,
        .options = specs,
    };
    struct arguments operands = program_start(&program, argc, argv);
    struct error err = {0};

    check_usage(&options, operands.count);
    if (kinds != NULL)
        options.unused_patterns = patterns_not_among(kinds);

    bool ok = options.folds > 0 ? svm_cross_validate(&options, program_output(), &err)
                                : svm_train(&options, operands.items[0], &err);

    return program_finish(ok, &err);
}
