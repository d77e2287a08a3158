#include "common/learning/neural/embedding.h"

#include <ctype.h>

#include "common/base/hash.h"
#include "common/learning/neural/pretrained.h"
#include "common/learning/vectors/vectors.h"

enum { FEWEST_POSTS = 3, MOST_DIGITS = 4 };

struct branch *embedding_create(const struct architecture *architecture,
                                const struct network_settings *settings, const struct archive *base,
                                struct error *err)
{
    struct embedding *embedding = allocate(1, sizeof *embedding);

    (void)base;
    (void)err;
    embedding->settings = settings;
    embedding->architecture = architecture;
    embedding->shape = (struct embedding_shape){.max_tokens = (uint32_t)settings->max_tokens,
                                                .units = (uint32_t)settings->units,
                                                .window = (uint32_t)settings->window};
    names_add(&embedding->vocabulary, SPAN(""));
    return &embedding->branch;
}

static void describe(struct embedding *embedding)
{
    embedding->architecture->measure(&embedding->branch);
    embedding->branch.nids = embedding->vocabulary.count;
    embedding->branch.windowing.length = embedding->shape.max_tokens;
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
    if (!archive_names(model, "words.names", &embedding->vocabulary, err))
        return false;
    if (embedding->vocabulary.count == 0)
        return archive_damaged(model, "words.names", err);
    describe(embedding);
    embedding->branch.windowing.only_first = model->version == 1;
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
    free(embedding->listed);
    free(embedding);
}

void embedding_request(struct branch *branch, const struct needs *offer, struct needs *needs)
{
    struct embedding *embedding = (struct embedding *)branch;

    if (offer != NULL)
        embedding->shape.source = offer->tokens;
    needs->tokens = embedding->shape.source;
}

/* Not a telephone number or an address, however many posts repeat it; nor one with a NUL. */
static bool may_be_stored(struct span word)
{
    size_t digits = 0;

    for (size_t i = 0; i < word.len; i++) {
        digits += isdigit((unsigned char)word.data[i]) != 0;
        if (word.data[i] == '\0'
            || (word.data[i] == '@' && i > 0 && memchr(word.data + i, '.', word.len - i) != NULL))
            return false;
    }
    return digits <= MOST_DIGITS;
}

static uint32_t number_of(const struct embedding *embedding, struct span word)
{
    uint32_t number = names_find(&embedding->vocabulary, word);

    return number != NAME_MISSING ? number : 0;
}

void embedding_add(struct branch *branch, const struct post *post, struct texts *texts)
{
    struct embedding *embedding = (struct embedding *)branch;
    size_t length = embedding->shape.max_tokens > 0 ? post->ntokens : 0;
    uint32_t *ids = texts_add(texts, length);

    for (size_t i = 0; i < length; i++)
        ids[i] = may_be_stored(post->tokens[i].word)
            ? names_add(&embedding->vocabulary, post->tokens[i].word)
            : 0;
}

void embedding_read(const struct branch *branch, const struct post *post, struct token_ids *ids,
                    struct token_ids *owners)
{
    for (uint32_t i = 0; i < post->ntokens; i++) {
        token_ids_push(ids, number_of(embedding_of(branch), post->tokens[i].word));
        if (owners != NULL)
            token_ids_push(owners, i);
    }
}

bool embedding_complete(struct branch *branch, struct texts *texts, struct error *err)
{
    struct embedding *embedding = (struct embedding *)branch;

    (void)texts;
    branch->table_rows = embedding->vocabulary.count;
    if (!pretrained_read(embedding, err))
        return false;
    branch->table_width = embedding->shape.width;
    describe(embedding);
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

/* The different posts that have a word, until they are enough. */
struct witnesses {
    uint64_t keys[FEWEST_POSTS];
    size_t count;
};

static void add_witness(struct witnesses *witnesses, uint64_t key)
{
    for (size_t i = 0; i < witnesses->count; i++)
        if (witnesses->keys[i] == key)
            return;
    if (witnesses->count < FEWEST_POSTS)
        witnesses->keys[witnesses->count++] = key;
}

/* A word whose vector is zero is as good as unknown, and is not saved. */
void embedding_finish(const struct dataset *dataset, struct subset training,
                      struct branch_weights *weights)
{
    const struct embedding *embedding = embedding_of(dataset->branch);
    size_t nwords = dataset->branch->table_rows, width = embedding->shape.width;
    struct witnesses *witnesses = allocate(nwords, sizeof *witnesses);

    for (size_t i = 0; i < training.count; i++) {
        struct window text = whole_text(&dataset->texts, training.rows[i]);
        uint64_t key = dataset->examples->items[training.rows[i]].text_key;

        if (key == 0)
            key = hash_span(texts_bytes(&dataset->texts, training.rows[i]));
        for (size_t at = 0; at < text.length; at++)
            add_witness(&witnesses[text.ids[at]], key);
    }
    for (size_t word = 0; word < nwords; word++)
        if (!embedding->listed[word] && witnesses[word].count < FEWEST_POSTS)
            memset(weights->table + word * width, 0, width * sizeof(float));
    free(witnesses);
}

static int alphabetically(const void *left, const void *right, void *vocabulary)
{
    return strcmp(names_get(vocabulary, *(const uint32_t *)left).data,
                  names_get(vocabulary, *(const uint32_t *)right).data);
}

static bool is_zero(const bfloat16 *vector, size_t width)
{
    return vector[0] == 0 && memcmp(vector, vector + 1, (width - 1) * sizeof *vector) == 0;
}

/* Drops the unknown words and sorts the rest. The empty one stays first. */
static void tidy_vocabulary(struct embedding *embedding)
{
    size_t nwords = embedding->vocabulary.count, width = embedding->shape.width;
    uint32_t *order = allocate(nwords, sizeof *order);
    bfloat16 *vectors = allocate(nwords * width, sizeof *vectors);
    struct names kept = {0};

    for (uint32_t word = 0; word < nwords; word++)
        order[word] = word;
    qsort_r(order, nwords, sizeof *order, alphabetically, &embedding->vocabulary);
    for (size_t i = 0; i < nwords; i++) {
        const bfloat16 *vector = embedding->vectors + order[i] * width;

        if (i == 0 || !is_zero(vector, width))
            memcpy(vectors + names_add(&kept, names_get(&embedding->vocabulary, order[i])) * width,
                   vector, width * sizeof *vector);
    }
    names_free(&embedding->vocabulary);
    free(embedding->own_vectors);
    free(order);
    embedding->vocabulary = kept;
    embedding->vectors = embedding->own_vectors = vectors;
}

void embedding_save(struct branch *branch, const struct branch_weights *weights,
                    struct archive_writer *writer)
{
    struct embedding *embedding = (struct embedding *)branch;

    floats_round(embedding->own_vectors, weights->table, branch->table_rows * branch->table_width);
    tidy_vocabulary(embedding);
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
