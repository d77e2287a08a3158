#include "common/learning/linear/corpus.h"
#include "filters/cli/verdict_options.h"

static void check_usage(const struct svm_options *options)
{
    if (options->inner_folds == 1)
        program_misused("--inner-folds takes 0, or 2 and up");
    if (options->worst_part && (options->no_ngrams || options->no_passages))
        program_misused("--worst-part needs n-grams and passages; give one option or the other");
    if (options->base != NULL
        && (options->selection.exclude.count + options->selection.select.count > 0
            || options->worst_part || options->ignore_mentions || options->ignore_identities
            || options->scaling != SCALING_GENTLE))
        program_misused("--base decides what is read and how it is scaled; leave out --select, "
                        "--exclude, --worst-part, "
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
    struct training_options training = TRAINING_DEFAULTS;
    const char *kinds = NULL, *metric = NULL;
    const struct option_spec specs[] = {
        TRAINING_OPTION_SPECS(training),
        {"explain", NULL, "add the reasons to out-of-fold predictions",
         .flag = &training.verdicts.classifier.explain},
        {"base", "MODEL", "start from MODEL, or from \"default\"", .text = &options.base},
        {"no-ngrams", NULL, "learn from the feature columns alone", .flag = &options.no_ngrams},
        {"ngrams", "KIND,...", "use only these, such as word,chars (default: all)", .text = &kinds},
        {"max-ngrams", "N", "n-grams to keep in the model (default: 250000)",
         .count = &options.max_ngrams, .min = 1, .max = 1e8},
        {"no-passages", NULL, "judge long posts only as a whole", .flag = &options.no_passages},
        {"worst-part", NULL, "judge every post by its worst part", .flag = &options.worst_part},
        {"select", "PATTERNS", "learn only from these features, such as 'feelings,emb'",
         .list = &options.selection.select},
        {"exclude", "PATTERNS", "leave out these features", .list = &options.selection.exclude},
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
        {"metric", METRIC_CHOICES, "to tune thresholds for (default: macro-f1)", .text = &metric},
        {"inner-folds", "K", "to choose cost and calibration on, or 0 (default: 5)",
         .count = &options.inner_folds, .min = 0, .max = 20},
        {"verbose", NULL, "report each cost tried, and the objective", .flag = &options.verbose},
        {0},
    };
    const struct program program = {
        .name = "svmtrain",
        .operands = "[MODEL]",
        .summary = "Learn to tell aggressive posts from the labelled stream on standard input.",
        .max_operands = 1,
        .options = specs,
    };
    const char *path = training_model_path(&training, program_start(&program, argc, argv));
    struct error err = {0};

    check_usage(&options);
    options.seed = training.seed;
    options.threshold = training.verdicts.classifier.threshold;
    options.names_patterns = kinds != NULL;
    if (!metric_parse(metric, &options.metric, &err))
        program_misused("%s", err.message);
    if (kinds != NULL)
        options.unused_patterns = patterns_not_among(kinds);

    struct trainer *trainer = svm_trainer_open(&options, &err);
    bool ok = trainer != NULL && train_stream(trainer, &training, path, program_output(), &err);

    trainer_close(trainer);
    return program_finish(ok, &err);
}
