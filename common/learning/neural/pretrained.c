#include "common/learning/neural/pretrained.h"

#include <math.h>

#include "common/base/notice.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"
#include "common/learning/vectors/vectors.h"

/* A gzip file cannot be mapped, so what is read of it is held in memory. */
enum { MOST_WORDS_FROM_GZIP = 150000 };

/* Vectors are filled out with zeros to whole cache lines, which halves the cost of a loop. */
enum { LINE = 16 };

/* Every vector is scaled to entries of this root mean square. Files differ thirtyfold in scale,
 * and the same learning rates must suit them all. */
static const double TYPICAL_ENTRY = 0.25;

/* False if no token could equal the word. */
static bool lower_case(struct span word, struct buffer *lowered)
{
    lowered->len = 0;
    for (const char *at = word.data; at < span_end(word);) {
        struct rune rune = utf8_decode(at, span_end(word));

        if (rune.code == UTF8_INVALID || rune.code == 0)
            return false;
        utf8_append(lowered, character_lower(rune.code));
        at += rune.len;
    }
    return lowered->len > 0;
}

/* Returns, for each word, the number of its first spelling among the common ones, plus one. */
static uint32_t *add_common_words(struct names *vocabulary, const struct vectors *vectors,
                                  size_t ncommon)
{
    uint32_t *spellings = allocate(vocabulary->count + ncommon, sizeof *spellings);
    struct buffer lowered = {0};

    for (uint32_t number = 0; number < ncommon; number++) {
        if (!lower_case(vectors_word(vectors, number), &lowered))
            continue;

        uint32_t word = names_add(vocabulary, buffer_span(&lowered));

        if (spellings[word] == 0)
            spellings[word] = number + 1;
    }
    buffer_free(&lowered);
    return spellings;
}

VECTORISED static void rescale_vector(float *vector, size_t width)
{
    double squares = 0;

    for (size_t i = 0; i < width; i++)
        squares += (double)vector[i] * vector[i];

    double factor = squares > 0 ? TYPICAL_ENTRY * sqrt((double)width / squares) : 0;

    for (size_t i = 0; i < width; i++)
        vector[i] = (float)(vector[i] * factor);
}

static bool copy_vectors(struct embedding *embedding, const struct vectors *vectors,
                         const uint32_t *spellings, struct error *err)
{
    float vector[VECTORS_MAX_WIDTH];

    for (uint32_t word = 1; word < embedding->vocabulary.count; word++) {
        struct span name = names_get(&embedding->vocabulary, word);

        embedding->common[word] = spellings[word] != 0;
        embedding->listed[word] =
            spellings[word] != 0 || vocabulary_find(&vectors->vocabulary, name) != NAME_MISSING;
        /* "méxico" takes the vector of "México" only if it has none of its own. */
        if (spellings[word] != 0 && vocabulary_find(&vectors->vocabulary, name) == NAME_MISSING)
            name = vectors_word(vectors, spellings[word] - 1);
        if (!vectors_lookup(vectors, name, vector, err))
            return false;
        rescale_vector(vector, vectors->width);
        floats_round(embedding->own_vectors + word * embedding->shape.width, vector,
                     vectors->width);
    }
    return true;
}

bool pretrained_read(struct embedding *embedding, struct error *err)
{
    const char *path = embedding->settings->pretrained;
    size_t ncommon = embedding->settings->common_words, limit = ALL_WORDS;

    if (span_ends(span_of(path), ".gz"))
        limit = ncommon > MOST_WORDS_FROM_GZIP ? ncommon : MOST_WORDS_FROM_GZIP;

    struct vectors *vectors = vectors_open(path, limit, err);

    if (vectors == NULL)
        return false;
    if (vectors->count == limit)
        notice("%s: read its first %zu words; for rarer ones, run embed --compile on it", path,
               limit);

    uint32_t *spellings = add_common_words(&embedding->vocabulary, vectors,
                                           ncommon < vectors->count ? ncommon : vectors->count);
    size_t nwords = embedding->vocabulary.count;

    embedding->shape.width = (uint32_t)((vectors->width + LINE - 1) / LINE * LINE);
    embedding->own_vectors = allocate(nwords * embedding->shape.width, sizeof(bfloat16));
    embedding->vectors = embedding->own_vectors;
    embedding->common = allocate(nwords, sizeof(bool));
    embedding->listed = allocate(nwords, sizeof(bool));

    bool ok = copy_vectors(embedding, vectors, spellings, err);

    free(spellings);
    vectors_close(vectors);
    return ok;
}
