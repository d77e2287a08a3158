/* The weights of n-grams by key, laid out for scoring.
 *
 * About half the n-grams of a post are unknown, in no pattern that a processor could guess, so a
 * search compares a whole bucket at once and takes no branch on the outcome. */
#ifndef COMMON_LEARNING_LINEAR_LOOKUP_H
#define COMMON_LEARNING_LINEAR_LOOKUP_H

#include "common/base/bytemask.h"
#include "common/learning/linear/ngrams.h"

enum { BUCKET_SLOTS = 7 };

/* One cache line. */
struct bucket {
    int32_t checks[BUCKET_SLOTS]; /* odd, or 0 in a free slot */
    int32_t spills;               /* even; not 0 if keys that belong here went to the next bucket */
    float weights[BUCKET_SLOTS + 1]; /* the last is 0, for unknown keys */
};

struct remembered_word {
    uint64_t hash;
    double weight;
};

struct lookup {
    struct bucket *buckets;
    size_t nbuckets;
    struct remembered_word *words; /* in a thread's own copy */
};

void lookup_build(struct lookup *lookup, struct span names, const float *weights, size_t count);

static inline int32_t lookup_check(uint64_t key)
{
    return (int32_t)(key | 1);
}

static inline struct bucket *lookup_home(const struct lookup *lookup, uint64_t key)
{
    return &lookup->buckets[(key >> 32) * lookup->nbuckets >> 32];
}

static inline struct bucket *lookup_next(const struct lookup *lookup, const struct bucket *bucket)
{
    return &lookup->buckets[(size_t)(bucket + 1 - lookup->buckets) % lookup->nbuckets];
}

/* 0 for an unknown n-gram. */
ALWAYS_INLINE float lookup_weight(const struct lookup *lookup, uint64_t key)
{
    typedef int32_t check_vector __attribute__((vector_size(16), may_alias));

    for (const struct bucket *bucket = lookup_home(lookup, key);;
         bucket = lookup_next(lookup, bucket)) {
        const check_vector *checks = (const check_vector *)bucket;
        uint64_t bytes = byte_vector_bits((byte_vector)(checks[0] == lookup_check(key)))
            | byte_vector_bits((byte_vector)(checks[1] == lookup_check(key))) << 16;

        if (__builtin_expect(bucket->spills == 0, 1) || bytes != 0)
            return bucket->weights[__builtin_ctzll(bytes | 1U << 4 * BUCKET_SLOTS) / 4];
    }
}

enum { REMEMBERED_WORDS = 1 << 16 };

/* The sum over the n-grams that depend on the word alone. It is the same whether or not the word
 * is remembered from an earlier post. */
double lookup_word(struct lookup *lookup, const struct gram_term *term);

/* Sets sums[i], for i from 0 to the number of terms, to the weight of the terms before i. */
void lookup_post(struct lookup *lookup, const struct gram_terms *post, enum token_source source,
                 double *sums);

#endif
