/* Texts as runs of token ids, end to end, with no padding. A zeroed struct is empty and ready. */
#ifndef COMMON_LEARNING_NEURAL_TEXTS_H
#define COMMON_LEARNING_NEURAL_TEXTS_H

#include "common/base/memory.h"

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

static inline void texts_copy(struct texts *to, const struct texts *from, size_t text)
{
    size_t length = texts_length(from, text);

    memcpy(texts_add(to, length), from->ids + texts_start(from, text), length * sizeof *to->ids);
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
