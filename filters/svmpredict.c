#include "common/learning/linear/predict.h"
#include "common/learning/linear/reasons.h"
#include "filters/cli/program.h"

int main(int argc, char **argv)
{
    struct svm_predict_options options = {.top = USUAL_REASONS, .verdicts = VERDICT_DEFAULTS};
    bool describe = false;
    const struct option_spec specs[] = {
        {"explain", NULL, "give the words and features behind each verdict",
         .flag = &options.explain},
        {"describe", NULL, "list the model's settings and strongest weights", .flag = &describe},
        {"top", "N", "reasons or weights to show, 0 for all (default: 8)", .count = &options.top},
        VERDICT_OPTION_SPECS(options.verdicts),
        {0},
    };
    const struct program program = {
        .name = "svmpredict",
        .operands = "[MODEL]",
        .summary = "Say which posts are aggressive; without MODEL, use the default model.",
        .max_operands = 1,
        .options = specs,
    };
    struct arguments operands = program_start(&program, argc, argv);
    struct error err = {0};

    if (describe && options.explain)
        program_misused("--describe reads no posts to explain; give one option or the other");
    options.model = operands.count > 0 ? operands.items[0] : NULL;

    bool ok = (describe ? svm_list_model : svm_predict)(&options, program_output(), &err);

    return program_finish(ok, &err);
}
