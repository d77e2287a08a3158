/* Whatever opens as vectors gives sentences within -1 and 1, or an error. */
#include <math.h>

#include "common/learning/vectors/sentence.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err = {0};
    size_t max_words = size % 4 == 0 ? 2 : ALL_WORDS;
    struct vectors *vectors = vectors_open(fuzz_sealed_path(data, size), max_words, &err);

    fuzz_require((vectors == NULL) == error_is_set(&err));
    if (vectors == NULL)
        return 0;

    struct span words[] = {vectors_word(vectors, 0), vectors_word(vectors, vectors->count - 1),
                           SPAN("niñote"), SPAN("</s>")};
    struct sentence_encoder encoder;

    sentence_encoder_init(&encoder, vectors, 0);
    if (sentence_encode(&encoder, words, COUNT_OF(words), &err))
        for (size_t i = 0; i < vectors->width; i++)
            fuzz_require(fabsf(encoder.sentence[i]) < 1.001F);
    sentence_encoder_free(&encoder);
    vectors_close(vectors);
    return 0;
}
