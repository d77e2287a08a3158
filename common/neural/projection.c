#include "common/neural/projection.h"

/* When the results outgrow this, they are forgotten. The common words are soon back, and memory
 * stays flat however long the stream. */
enum { KEPT_FLOATS = 8 * 1024 * 1024 };

struct projection projection_new(const struct embedding *embedding, size_t width)
{
    return (struct projection){
        .embedding = embedding,
        .width = width,
        .words = allocate(embedding->vocabulary.count, sizeof(uint32_t)),
        .slot_of = allocate(embedding->vocabulary.count, sizeof(uint32_t)),
    };
}

static size_t add_words(struct projection *projection, const struct texts *texts)
{
    size_t first = projection->count;

    for (size_t i = 0; i < texts->ntokens; i++) {
        uint32_t word = texts->ids[i];

        if (projection->slot_of[word] == 0) {
            projection->words[projection->count++] = word;
            projection->slot_of[word] = (uint32_t)projection->count;
        }
    }
    return first;
}

void projection_cover(struct projection *projection, const struct pass *pass, struct operand kernel)
{
    size_t width = projection->width, depth = projection->embedding->shape.width;
    size_t first = add_words(projection, pass->texts);
    bool training = pass->random != NULL;

    if (training || projection->count * width >= projection->results.capacity) {
        while (projection->count > 0)
            projection->slot_of[projection->words[--projection->count]] = 0;
        first = add_words(projection, pass->texts);

        size_t needed = projection->count * width;
        size_t everything = projection->embedding->vocabulary.count * width;
        size_t kept = everything < KEPT_FLOATS ? everything : KEPT_FLOATS;

        floats_reserve(&projection->results, training || needed > kept ? needed : kept);
    }

    size_t nadded = projection->count - first;
    float *vectors = floats_reserve(&projection->vectors, nadded * depth);

    for (size_t i = 0; i < nadded; i++)
        embedding_fetch(projection->embedding, pass, projection->words[first + i],
                        vectors + i * depth);
    product_run((struct product){nadded, width, depth, .a = {vectors}, .b = kernel,
                                 .c = projection->results.data + first * width});
}

void projection_free(struct projection *projection)
{
    free(projection->words);
    free(projection->slot_of);
    free(projection->results.data);
    free(projection->vectors.data);
}
