#include "common/learning/networks/predict.h"
#include "filters/cli/program.h"

static struct verdict_options verdicts = VERDICT_DEFAULTS;
static int precision = PRECISION_AUTO;
static size_t nthreads;

static const struct option_spec OPTIONS[] = {
    VERDICT_OPTION_SPECS(verdicts),
    {"precision", PRECISION_CHOICES, "of BERT's products (default: auto, bfloat16 if native)",
     .choice = &precision},
    THREADS_OPTION_SPEC(nthreads),
    {0},
};

static const struct program NNPREDICT = {
    .name = "nnpredict",
    .operands = "MODEL",
    .summary = "Add a neural network's verdict to each row of the stream.",
    .min_operands = 1,
    .max_operands = 1,
    .options = OPTIONS,
};

int main(int argc, char **argv)
{
    struct arguments operands = program_start(&NNPREDICT, argc, argv);
    struct error err = {0};
    struct neural_model model;
    bool opened = neural_model_open(&model, operands.items[0], precision, &err);
    struct stream *in = opened ? stream_open(NULL, program_output(), &err) : NULL;
    bool ok = in != NULL && neural_predict(&model, in, &verdicts, nthreads, program_output(), &err);

    stream_close(in);
    neural_model_close(&model);
    return program_finish(ok, &err);
}
