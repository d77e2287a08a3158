/* A neural model. One that opens must score a stream of the features that it asks for. */
#include "common/learning/networks/predict.h"
#include "tests/fuzz/support.h"

static void put_stream(struct buffer *stream, const struct names *features)
{
    static const char *const texts[] = {"eres un idiota", "", "qzxwk , buenos días a todos !"};

    buffer_puts(stream, "raw\ttext\ttok.word");
    for (uint32_t i = 0; i < features->count; i++)
        buffer_printf(stream, "\t%s", names_get(features, i).data);
    for (size_t row = 0; row < COUNT_OF(texts); row++) {
        buffer_printf(stream, "\n%s\t%s\t%s", texts[row], texts[row], texts[row]);
        for (uint32_t i = 0; i < features->count; i++)
            buffer_printf(stream, "\t%zu", row);
    }
    buffer_putc(stream, '\n');
}

static void predict(const struct neural_model *model, struct error *err)
{
    struct buffer stream = {0};

    put_stream(&stream, &model->feature_names);

    struct output out = fuzz_output_open();
    struct stream *in = stream_open(fuzz_path(stream.data, stream.len), NULL, err);
    bool ok = in != NULL
        && neural_predict(model, in, &(struct verdict_options)VERDICT_DEFAULTS, 1, &out, err);
    struct buffer written = fuzz_output_close(&out);

    fuzz_require(ok != error_is_set(err));
    buffer_free(&written);
    buffer_free(&stream);
    stream_close(in);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct neural_model model;
    struct error err = {0};

    if (neural_model_open(&model, fuzz_sealed_path(data, size), PRECISION_FLOAT32, &err))
        predict(&model, &err);
    else
        fuzz_require(error_is_set(&err));
    neural_model_close(&model);
    return 0;
}
