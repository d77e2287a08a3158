/* A model that loads must describe itself, and score and explain posts short and long. */
#include "common/base/memory.h"
#include "common/learning/linear/describe.h"
#include "common/learning/linear/reasons.h"
#include "tests/fuzz/support.h"

static void judge(struct scorer *scorer, size_t nwords)
{
    static const char entries[][2 * WORD_SLACK] = {"eres",  "un",       "idiota", ".",
                                                   "@user", "identity", "you"};
    struct span layer[200];
    struct words words = {.count = nwords, .source = scorer->model->settings.word_source};
    struct feature_row features = {(uint16_t[]){0}, (float[]){-2.5F},
                                   scorer->model->feature_names.count > 0};
    struct reasons reasons = {0};

    for (size_t i = 0; i < COUNT_OF(layer); i++)
        layer[i] = span_of(entries[i % COUNT_OF(entries)]);
    for (int i = 0; i < NLAYERS; i++)
        words.layers[i] = layer;

    struct judgement judgement = scorer_judge(scorer, features, &words);

    reasons_find(&reasons, scorer, &judgement, features, &words, USUAL_REASONS);
    fuzz_require(reasons.count <= USUAL_REASONS && judgement.end <= nwords);
    reasons_free(&reasons);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct svm_model model;
    struct error err = {0};

    if (svm_model_load(&model, fuzz_sealed_path(data, size), &err)) {
        struct buffer description = {0};
        struct scorer scorer;

        svm_describe(&model, 0, &description);
        scorer_start(&scorer, &model);
        judge(&scorer, 0);
        judge(&scorer, 3);
        judge(&scorer, 50);
        judge(&scorer, 200);
        scorer_free(&scorer);
        buffer_free(&description);
    } else {
        fuzz_require(error_is_set(&err));
    }
    svm_model_free(&model);
    return 0;
}
