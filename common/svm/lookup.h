/* The weights of n-grams by key, laid out for scoring.
 *
 * About half the n-grams of a post are unknown, in no pattern that a processor could guess, so a
 * search compares a whole bucket at once and takes no branch on the outcome. */
#ifndef COMMON_SVM_LOOKUP_H
#define COMMON_SVM_LOOKUP_H

#include "common/svm/model.h"

enum { BUCKET_SLOTS = 4 };

typedef int32_t slot_vector __attribute__((vector_size(BUCKET_SLOTS * sizeof(int32_t))));

struct bucket {
    slot_vector checks;  /* 0 in a free slot */
    slot_vector weights; /* the bits of floats */
};

struct remembered_word {
    uint64_t hash;
    double weight;
};

struct lookup {
    struct bucket *buckets;
    size_t mask;
    struct remembered_word *words;
};

void lookup_build(struct lookup *lookup, const struct svm_model *model, enum scope scope);

static inline int32_t lookup_check(uint64_t key)
{
    return (int32_t)(key >> 32 | 1);
}

/* 0 for an unknown n-gram. */
static inline float lookup_weight(const struct lookup *lookup, uint64_t key)
{
    for (size_t at = key;; at++) {
        const struct bucket *bucket = &lookup->buckets[at & lookup->mask];
        slot_vector found = bucket->weights & (bucket->checks == lookup_check(key));
        int32_t bits = found[0] | found[1] | found[2] | found[3];
        float weight;

        memcpy(&weight, &bits, sizeof weight);
        if (__builtin_expect((bucket->checks[BUCKET_SLOTS - 1] == 0) | (bits != 0), 1))
            return weight;
    }
}

enum { REMEMBERED_WORDS = 1 << 16 };

double lookup_new_word(const struct lookup *lookup, const struct term *term);

/* The sum over the n-grams that depend on the word alone. It is the same whether or not the word
 * is remembered from an earlier post. */
static inline double lookup_word(struct lookup *lookup, const struct term *term)
{
    uint64_t hash = term->views[VIEW_WORD].hash;
    struct remembered_word *word = &lookup->words[hash % REMEMBERED_WORDS];

    if (word->hash != (hash | 1))
        *word = (struct remembered_word){hash | 1, lookup_new_word(lookup, term)};
    return word->weight;
}

/* Accepts a zeroed struct. */
void lookup_free(struct lookup *lookup);

#endif
