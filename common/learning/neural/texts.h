/* Texts as runs of token ids, end to end, with no padding. A zeroed struct is empty and ready. */
#ifndef COMMON_LEARNING_NEURAL_TEXTS_H
#define COMMON_LEARNING_NEURAL_TEXTS_H

#include "common/base/memory.h"

/* Those of one text. Free its ids with free(). */
struct token_ids {
    uint32_t *ids;
    size_t count, capacity;
};

static inline void token_ids_push(struct token_ids *tokens, uint32_t id)
{
    RESERVE(tokens->ids, tokens->capacity, tokens->count + 1);
    tokens->ids[tokens->count++] = id;
}

struct texts {
    size_t count;
    size_t ntokens;
    uint32_t *ids;
    size_t *ends;
    size_t ids_capacity, ends_capacity;
};

/* Adds a text, and returns the place to write its ids. */
static inline uint32_t *texts_add(struct texts *texts, size_t length)
{
    RESERVE(texts->ids, texts->ids_capacity, texts->ntokens + length + 1);
    RESERVE(texts->ends, texts->ends_capacity, texts->count + 1);
    texts->ntokens += length;
    texts->ends[texts->count++] = texts->ntokens;
    return texts->ids + texts->ntokens - length;
}

static inline size_t texts_start(const struct texts *texts, size_t text)
{
    return text > 0 ? texts->ends[text - 1] : 0;
}

static inline size_t texts_length(const struct texts *texts, size_t text)
{
    return texts->ends[text] - texts_start(texts, text);
}

static inline const uint32_t *texts_ids(const struct texts *texts, size_t text)
{
    return texts->ids + texts_start(texts, text);
}

static inline struct span texts_bytes(const struct texts *texts, size_t text)
{
    return (struct span){(const char *)texts_ids(texts, text),
                         texts_length(texts, text) * sizeof *texts->ids};
}

static inline void texts_append(struct texts *texts, const uint32_t *ids, size_t length)
{
    uint32_t *place = texts_add(texts, length);

    if (length > 0)
        memcpy(place, ids, length * sizeof *ids);
}

static inline void texts_copy(struct texts *to, const struct texts *from, size_t text)
{
    texts_append(to, texts_ids(from, text), texts_length(from, text));
}

static inline void texts_clear(struct texts *texts)
{
    texts->count = texts->ntokens = 0;
}

static inline void texts_free(struct texts *texts)
{
    free(texts->ids);
    free(texts->ends);
    *texts = (struct texts){0};
}

#endif
