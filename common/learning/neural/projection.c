#include "common/learning/neural/projection.h"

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

static void forget_words(struct projection *projection, size_t nkept)
{
    while (projection->count > nkept)
        projection->slot_of[projection->words[--projection->count]] = 0;
}

/* Keeps the first `nkept` results. */
static void make_room(struct projection *projection, size_t nkept)
{
    size_t nwords = projection->embedding->vocabulary.count;
    size_t row_size = projection->width * sizeof(float);

    if (projection->results != NULL && projection->count <= projection->capacity)
        return;
    projection->capacity = projection->count + PROJECTION_KEPT_WORDS + PROJECTION_KEPT_WORDS / 4;
    if (projection->capacity > nwords)
        projection->capacity = nwords;

    float *larger = allocate_untouched(projection->capacity, row_size);

    if (projection->results != NULL)
        memcpy(larger, projection->results, nkept * row_size);
    free(projection->results);
    projection->results = larger;
}

void projection_cover(struct projection *projection, const struct pass *pass, struct operand kernel)
{
    if (pass->random != NULL)
        forget_words(projection, 0);
    else if (projection->count > PROJECTION_KEPT_WORDS)
        forget_words(projection, PROJECTION_KEPT_WORDS / 2);

    size_t width = projection->width, depth = projection->embedding->shape.width;
    size_t first = add_words(projection, pass->texts);
    size_t nadded = projection->count - first;
    float *vectors = floats_reserve(&projection->vectors, nadded * depth);

    make_room(projection, first);
    for (size_t i = 0; i < nadded; i++)
        embedding_fetch(projection->embedding, pass, projection->words[first + i],
                        vectors + i * depth);
    product_run((struct product){nadded, width, depth, .a = {.data = vectors}, .b = kernel,
                                 .c = projection->results + first * width});
}

void projection_free(struct projection *projection)
{
    free(projection->words);
    free(projection->slot_of);
    free(projection->results);
    free(projection->vectors.data);
}
