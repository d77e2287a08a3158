#include "common/learning/vectors/sentence.h"

#include <math.h>

#include "common/base/memory.h"

enum {
    WORDS_AT_ONCE = 32,  /* looked up before any is added, so that their cache misses overlap */
    BYTES_PER_WORD = 64, /* the cache's allowance for a word's text and its place in the table */
};

typedef float lanes __attribute__((vector_size(SENTENCE_LANES * sizeof(float)), may_alias));

void sentence_encoder_init(struct sentence_encoder *encoder, const struct vectors *vectors,
                           size_t cache_bytes)
{
    size_t padded = (vectors->width + SENTENCE_LANES - 1) / SENTENCE_LANES * SENTENCE_LANES;
    size_t capacity = WORDS_AT_ONCE + cache_bytes / (padded * sizeof(float) + BYTES_PER_WORD);
    /* Not allocate_aligned, which would touch every page of a cache that may stay nearly empty. */
    char *memory = allocate(capacity + 1, padded * sizeof(float));

    *encoder = (struct sentence_encoder){
        .vectors = vectors,
        .padded_width = padded,
        .sentence = allocate_aligned(padded, sizeof(float)),
        .memory = memory,
        .units = (float *)(memory + -(uintptr_t)memory % sizeof(lanes)),
        .has_vector = allocate(capacity, sizeof(bool)),
        .capacity = capacity,
    };
}

/* Returns false for a vector of zeros. In doubles, no square of a float is lost or infinite. */
VECTORISED static bool scale_to_unit(float *row, size_t padded_width)
{
    double squares[SENTENCE_LANES] = {0}, total = 0;

    for (size_t i = 0; i < padded_width; i += SENTENCE_LANES)
        for (size_t lane = 0; lane < SENTENCE_LANES; lane++)
            squares[lane] += (double)row[i + lane] * row[i + lane];
    for (size_t lane = 0; lane < SENTENCE_LANES; lane++)
        total += squares[lane];
    if (total == 0)
        return false;

    double factor = 1 / sqrt(total);

    for (size_t i = 0; i < padded_width; i++)
        row[i] = (float)(row[i] * factor);
    return true;
}

VECTORISED static void add_units(float *sum, size_t padded_width, const float *const *units,
                                 size_t count)
{
    for (size_t i = 0; i < padded_width; i += SENTENCE_LANES) {
        lanes total = *(lanes *)(sum + i);

        for (size_t word = 0; word < count; word++)
            total += *(const lanes *)(units[word] + i);
        *(lanes *)(sum + i) = total;
    }
}

VECTORISED static void scale(float *sum, size_t padded_width, float factor)
{
    for (size_t i = 0; i < padded_width; i += SENTENCE_LANES)
        *(lanes *)(sum + i) *= factor;
}

/* Adds at most WORDS_AT_ONCE words to the sentence, and counts those that have a vector. */
static bool add_words(struct sentence_encoder *encoder, const struct span *words, size_t count,
                      size_t *nadded, struct error *err)
{
    struct names *seen = &encoder->seen;
    const float *units[WORDS_AT_ONCE];
    size_t nunits = 0;

    if (seen->count + count > encoder->capacity
        || seen->text.len > encoder->capacity * BYTES_PER_WORD)
        names_clear(seen);
    for (size_t i = 0; i < count; i++) {
        uint32_t nseen = seen->count, number = names_add(seen, words[i]);
        float *unit = encoder->units + number * encoder->padded_width;

        if (number == nseen) {
            if (!vectors_lookup_unchecked(encoder->vectors, words[i], unit, err)) {
                names_clear(seen);
                return false;
            }
            encoder->has_vector[number] = scale_to_unit(unit, encoder->padded_width);
        }
        __builtin_prefetch(unit);
        if (encoder->has_vector[number])
            units[nunits++] = unit;
    }
    add_units(encoder->sentence, encoder->padded_width, units, nunits);
    *nadded += nunits;
    return true;
}

bool sentence_encode(struct sentence_encoder *encoder, const struct span *words, size_t count,
                     struct error *err)
{
    size_t nadded = 0;

    memset(encoder->sentence, 0, encoder->padded_width * sizeof(float));
    for (size_t first = 0; first < count; first += WORDS_AT_ONCE) {
        size_t left = count - first;

        if (!add_words(encoder, words + first, left < WORDS_AT_ONCE ? left : WORDS_AT_ONCE, &nadded,
                       err))
            return false;
    }
    if (nadded > 0)
        scale(encoder->sentence, encoder->padded_width, 1 / (float)nadded);
    return true;
}

void sentence_encoder_free(struct sentence_encoder *encoder)
{
    names_free(&encoder->seen);
    free(encoder->sentence);
    free(encoder->memory);
    free(encoder->has_vector);
    *encoder = (struct sentence_encoder){0};
}
