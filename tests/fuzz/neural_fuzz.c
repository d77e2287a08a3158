/* A neural model. One that opens must score posts with the features that it asks for. */
#include "common/learning/core/classifier.h"
#include "common/learning/networks/model.h"
#include "tests/fuzz/support.h"

static void predict(const struct model *model)
{
    static const char text[32] = "eres un idiota qzxwk";
    static const uint16_t first_feature;
    static const float value = 2;
    const struct span word = {text + 8, 6}, unknown = {text + 15, 5};
    const struct post_token tokens[] = {{word, word, .typed = word},
                                        {unknown, unknown, .typed = unknown}};
    const struct post posts[] = {
        {span_of(text), tokens, COUNT_OF(tokens),
         .features = {&first_feature, &value, model->needs.features.count > 0}},
        {SPAN(""), tokens, 0, .features = {&first_feature, &value, 0}},
    };
    struct classifier classifier;

    classifier_open(&classifier, model,
                    &(struct classifier_options){.threshold = -1, .explain = true});
    for (size_t i = 0; i < COUNT_OF(posts); i++) {
        classifier_add(&classifier, &posts[i]);
        fuzz_require(classifier_result(&classifier, 0).choices[0] <= model->task.heads[0].width);
    }
    classifier_close(&classifier);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err = {0};
    struct model *model = network_model_open(fuzz_sealed_path(data, size), PRECISION_FLOAT32, &err);

    fuzz_require((model == NULL) == error_is_set(&err));
    if (model != NULL)
        predict(model);
    model_close(model);
    return 0;
}
