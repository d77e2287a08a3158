/* A model that loads must describe itself, and score and explain posts short and long. */
#include "common/learning/core/classifier.h"
#include "common/stages/describe.h"
#include "tests/fuzz/support.h"

static void judge(struct classifier *classifier, size_t ntokens)
{
    static const char words[][2 * WORD_SLACK] = {"eres", "un", "idiota", ".", "@user", "gay", "no"};
    struct post_token tokens[200];
    struct post post = {
        .raw = SPAN("eres un idiota"),
        .tokens = tokens,
        .ntokens = ntokens,
        .features = {(uint16_t[]){0}, (float[]){-2.5F},
                     classifier->model->needs.features.count > 0},
    };

    for (size_t i = 0; i < COUNT_OF(tokens); i++) {
        struct span word = span_of(words[i % COUNT_OF(words)]);

        tokens[i] = (struct post_token){word, word, word, i % NCLASSES, i % NROLES};
    }
    classifier_add(classifier, &post);
    fuzz_require(classifier_result(classifier, 0).explanations[0].nreasons <= USUAL_REASONS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err = {0};
    struct svm_model *model = svm_model_open(fuzz_sealed_path(data, size), &err);
    struct classifier_options options = CLASSIFIER_DEFAULTS;
    struct buffer description = {0};
    struct classifier classifier;

    fuzz_require((model == NULL) == error_is_set(&err));
    if (model == NULL)
        return 0;
    options.explain = true;
    svm_describe(model, 0, true, &description);
    classifier_open(&classifier, &model->model, &options);
    judge(&classifier, 0);
    judge(&classifier, 3);
    judge(&classifier, 50);
    judge(&classifier, 200);
    classifier_close(&classifier);
    buffer_free(&description);
    model_close(&model->model);
    return 0;
}
