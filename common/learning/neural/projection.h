/* Word vectors times a kernel, computed once for each distinct word. This product is most of
 * the work of the CNN and the BiLSTM. In prediction the kernel never changes, so the results are
 * kept from batch to batch, and a word that has been seen costs nothing. */
#ifndef COMMON_LEARNING_NEURAL_PROJECTION_H
#define COMMON_LEARNING_NEURAL_PROJECTION_H

#include "common/learning/neural/embedding.h"
#include "common/learning/neural/product.h"

/* Past this many words, the later half is forgotten, so memory stays flat however long the stream.
 * The common words are among the first to be seen. */
enum { PROJECTION_KEPT_WORDS = 16000 };

struct projection {
    const struct embedding *embedding;
    size_t width; /* of a result */
    size_t count, capacity;
    uint32_t *words;       /* [count] */
    uint32_t *slot_of;     /* for every word of the vocabulary: its place plus one, or 0 */
    float *results;        /* [count x width] */
    struct floats vectors; /* of the words that the last call added */
};

struct projection projection_new(const struct embedding *embedding, size_t width);

/* Makes the result of every word in the pass available; in training, it first forgets all
 * others. The kernel is [the embedding's width x width]. */
void projection_cover(struct projection *projection, const struct pass *pass,
                      struct operand kernel);

static inline size_t projection_slot(const struct projection *projection, uint32_t word)
{
    return projection->slot_of[word] - 1;
}

static inline const float *projection_of(const struct projection *projection, uint32_t word)
{
    return projection->results + projection_slot(projection, word) * projection->width;
}

/* Most words' results are out of the cache, and waiting for them takes longer than using them. */
ALWAYS_INLINE void projection_prefetch(const struct projection *projection, uint32_t word)
{
    const float *result = projection_of(projection, word);

    for (size_t i = 0; i < projection->width; i += 64 / sizeof *result)
        __builtin_prefetch(result + i, 0, 2);
}

void projection_free(struct projection *projection);

#endif
