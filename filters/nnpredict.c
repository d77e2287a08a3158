#include "common/base/data.h"
#include "common/learning/networks/model.h"
#include "common/stages/predict.h"
#include "filters/cli/verdict_options.h"

static struct verdict_options verdicts = VERDICT_DEFAULTS;
static int precision = PRECISION_AUTO;
static size_t nthreads;

static const struct option_spec OPTIONS[] = {
    VERDICT_OPTION_SPECS(verdicts),
    EXPLAIN_OPTION_SPECS(verdicts),
    {"precision", PRECISION_CHOICES, "of an encoder's products (default: auto, the quickest)",
     .choice = &precision},
    THREADS_OPTION_SPEC(nthreads),
    {0},
};

static const struct program NNPREDICT = {
    .name = "nnpredict",
    .operands = "[MODEL]",
    .summary = "Add a neural network's verdict to each row of the stream;\n"
               "without MODEL, that of the ready encoder.",
    .max_operands = 1,
    .options = OPTIONS,
};

int main(int argc, char **argv)
{
    struct arguments operands = program_start(&NNPREDICT, argc, argv);
    struct error err = {0};
    char *ready = data_path(READY_ENCODER);
    struct model *model =
        network_model_open(operands.count > 0 ? operands.items[0] : ready, precision, &err);
    bool ok = model != NULL && predict_stream(model, &verdicts, nthreads, program_output(), &err);

    model_close(model);
    free(ready);
    return program_finish(ok, &err);
}
