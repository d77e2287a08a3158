#include "common/stages/describe.h"
#include "common/stages/predict.h"
#include "filters/cli/verdict_options.h"

int main(int argc, char **argv)
{
    struct verdict_options options = VERDICT_DEFAULTS;
    size_t nthreads = 0;
    bool describe = false;
    const struct option_spec specs[] = {
        EXPLAIN_OPTION_SPECS(options),
        {"describe", NULL, "list the model's settings and strongest weights", .flag = &describe},
        VERDICT_OPTION_SPECS(options),
        THREADS_OPTION_SPEC(nthreads),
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
    struct output *out = program_output();
    struct error err = {0};

    if (describe && options.classifier.explain)
        program_misused("--describe reads no posts to explain; give one option or the other");

    struct svm_model *model = svm_model_open(operands.count > 0 ? operands.items[0] : NULL, &err);
    bool ok = model != NULL;

    if (ok && describe)
        svm_describe(model, options.classifier.top, !options.no_header, &out->pending);
    else if (ok)
        ok = predict_stream(&model->model, &options, nthreads, out, &err);
    model_close((struct model *)model);
    return program_finish(ok, &err);
}
