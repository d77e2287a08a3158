#include "filters/cli/verdict_options.h"

const char *training_model_path(const struct training_options *options, struct arguments operands)
{
    const struct verdict_options *verdicts = &options->verdicts;
    bool validates = training_validates(options);

    if (options->nfolds > 0 && options->fold_column != NULL)
        program_misused("--cross-validate makes folds, and --folds takes yours; give one");
    if (!validates && operands.count == 0)
        program_misused("missing operand; expected MODEL, or --cross-validate K");
    if (validates && operands.count > 0)
        program_misused("--cross-validate writes predictions, not a model; leave out MODEL");
    if (!validates
        && (verdicts->classifier.explain || verdicts->prefix[0] != '\0' || verdicts->keep_features
            || verdicts->no_header))
        program_misused(
            "--explain, --prefix, --keep-features and --no-header need --cross-validate");
    return validates ? NULL : operands.items[0];
}
