#include "common/learning/neural/embedding.h"

#include "common/learning/neural/pretrained.h"
#include "common/learning/vectors/vectors.h"

struct branch *embedding_create(const struct architecture *architecture,
                                const struct network_settings *settings, struct error *err)
{
    struct embedding *embedding = allocate(1, sizeof *embedding);

    (void)err;
    embedding->settings = settings;
    embedding->architecture = architecture;
    embedding->shape = (struct embedding_shape){.max_tokens = (uint32_t)settings->max_tokens,
                                                .units = (uint32_t)settings->units,
                                                .window = (uint32_t)settings->window};
    names_add(&embedding->vocabulary, SPAN(""));
    return &embedding->branch;
}

static bool shape_is_sound(const struct embedding_shape *shape)
{
    return shape->source <= TOKENS_ANALYSED && shape->max_tokens <= MAX_TOKENS && shape->width > 0
        && shape->width <= VECTORS_MAX_WIDTH && shape->units > 0 && shape->units <= MAX_UNITS
        && shape->window <= MAX_WINDOW;
}

static bool load_sections(struct embedding *embedding, const struct archive *model,
                          struct error *err)
{
    const struct embedding_shape *shape =
        archive_exactly(model, "words.shape", sizeof *shape, 1, err);

    if (shape == NULL || !shape_is_sound(shape))
        return archive_damaged(model, "words.shape", err);
    embedding->shape = *shape;
    embedding->architecture->measure(&embedding->branch);
    if (!archive_names(model, "words.names", &embedding->vocabulary, err))
        return false;
    if (embedding->vocabulary.count == 0)
        return archive_damaged(model, "words.names", err);
    embedding->vectors = archive_exactly(model, "words.vectors", sizeof(bfloat16),
                                         (size_t)embedding->vocabulary.count * shape->width, err);
    return embedding->vectors != NULL;
}

struct branch *embedding_load(const struct architecture *architecture, const struct archive *model,
                              enum precision precision, struct error *err)
{
    struct embedding *embedding = allocate(1, sizeof *embedding);

    (void)precision;
    embedding->architecture = architecture;
    if (load_sections(embedding, model, err))
        return &embedding->branch;
    embedding_destroy(&embedding->branch);
    return NULL;
}

void embedding_destroy(struct branch *branch)
{
    struct embedding *embedding = (struct embedding *)branch;

    names_free(&embedding->vocabulary);
    free(embedding->own_vectors);
    free(embedding->common);
    free(embedding);
}

void embedding_request(struct branch *branch, const struct needs *offer, struct needs *needs)
{
    struct embedding *embedding = (struct embedding *)branch;

    if (offer != NULL)
        embedding->shape.source = offer->tokens;
    needs->tokens = embedding->shape.source;
}

static size_t length_of(const struct embedding *embedding, const struct post *post)
{
    return post->ntokens < embedding->shape.max_tokens ? post->ntokens
                                                       : embedding->shape.max_tokens;
}

void embedding_add(struct branch *branch, const struct post *post, struct texts *texts)
{
    struct embedding *embedding = (struct embedding *)branch;

    for (size_t i = 0; i < length_of(embedding, post); i++) {
        struct span word = post->tokens[i].word;

        /* A model could not store a word with a NUL in it. */
        if (memchr(word.data, '\0', word.len) == NULL)
            names_add(&embedding->vocabulary, word);
    }
    embedding_read(branch, post, texts);
}

void embedding_read(const struct branch *branch, const struct post *post, struct texts *texts)
{
    const struct embedding *embedding = embedding_of(branch);
    size_t length = length_of(embedding, post);
    uint32_t *ids = texts_add(texts, length);

    for (size_t i = 0; i < length; i++) {
        uint32_t number = names_find(&embedding->vocabulary, post->tokens[i].word);

        ids[i] = number != NAME_MISSING ? number : 0;
    }
}

bool embedding_complete(struct branch *branch, struct error *err)
{
    struct embedding *embedding = (struct embedding *)branch;

    branch->table_rows = embedding->vocabulary.count;
    if (!pretrained_read(embedding, err))
        return false;
    branch->table_width = embedding->shape.width;
    embedding->architecture->measure(&embedding->branch);
    return true;
}

void embedding_initialise(const struct embedding *embedding, const struct texts *texts,
                          struct subset training, float *table)
{
    size_t nwords = embedding->branch.table_rows, width = embedding->shape.width;
    bool *seen = allocate(nwords, sizeof *seen);

    for (size_t i = 0; i < training.count; i++) {
        size_t text = training.rows[i];

        for (size_t at = texts_start(texts, text); at < texts->ends[text]; at++)
            seen[texts->ids[at]] = true;
    }
    /* A rare word that only held-out rows have must be as unknown as it would be in new text. */
    for (size_t word = 0; word < nwords; word++)
        if (seen[word] || embedding->common[word])
            floats_widen(table + word * width, embedding->vectors + word * width, width);
    free(seen);
}

void embedding_save(struct branch *branch, const struct branch_weights *weights,
                    struct archive_writer *writer)
{
    struct embedding *embedding = (struct embedding *)branch;

    floats_round(embedding->own_vectors, weights->table, branch->table_rows * branch->table_width);
    archive_add(writer, "words.shape", &embedding->shape, sizeof embedding->shape);
    archive_add_names(writer, "words.names", &embedding->vocabulary);
    archive_add(writer, "words.vectors", embedding->vectors,
                embedding->vocabulary.count * branch->table_width * sizeof(bfloat16));
}

void embedding_fetch(const struct embedding *embedding, const struct pass *pass, uint32_t word,
                     float *vector)
{
    size_t width = embedding->shape.width;

    if (word < embedding->branch.table_rows)
        memcpy(vector, pass->weights->table + word * width, width * sizeof *vector);
    else
        floats_widen(vector, embedding->vectors + word * width, width);
}

void embedding_backward(const struct pass *pass, uint32_t word, const float *d_vector)
{
    struct row_gradients *gradients = pass->table_gradients;

    if (word != 0)
        floats_add(row_gradients_at(gradients, word), d_vector, gradients->width);
}
