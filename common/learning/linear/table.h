/* A model's n-grams: their keys, a row of weights for each, and an index laid out for scoring.
 *
 * About half the n-grams of a post are unknown, in no pattern that a processor could guess, so a
 * search compares a whole bucket at once and takes no branch on the outcome. */
#ifndef COMMON_LEARNING_LINEAR_TABLE_H
#define COMMON_LEARNING_LINEAR_TABLE_H

#include "common/base/bytemask.h"
#include "common/learning/linear/ngrams.h"
#include "common/learning/linear/passages.h"

enum { BUCKET_SLOTS = 7 };

/* One cache line. */
struct bucket {
    int32_t checks[BUCKET_SLOTS]; /* odd, or 0 in a free slot */
    int32_t spills;               /* even; not 0 if keys that belong here went to the next bucket */
    uint32_t rows[BUCKET_SLOTS + 1]; /* the last is 0, for unknown keys */
};

struct ngram_table {
    size_t count, width;
    uint64_t *keys;
    float *weights; /* [(1 + count) x width], and WEIGHT_LANES more; row 0 is zeros */
    /* A line for each: its pattern's name and, unless they are private, its parts, as in
     * "word+word eres un". */
    struct buffer names;

    struct bucket *buckets;
    size_t nbuckets;
};

/* Makes room for the keys and the weights, as zeros. */
struct ngram_table ngram_table_new(size_t count, size_t width);

/* Call it once the keys are in place. */
void ngram_table_index(struct ngram_table *table);

/* Accepts a zeroed struct. */
void ngram_table_free(struct ngram_table *table);

static inline float *ngram_table_row(const struct ngram_table *table, size_t row)
{
    return table->weights + row * table->width;
}

static inline int32_t bucket_check(uint64_t key)
{
    return (int32_t)(key | 1);
}

static inline struct bucket *bucket_home(const struct ngram_table *table, uint64_t key)
{
    return &table->buckets[(key >> 32) * table->nbuckets >> 32];
}

static inline struct bucket *bucket_next(const struct ngram_table *table,
                                         const struct bucket *bucket)
{
    return &table->buckets[(size_t)(bucket + 1 - table->buckets) % table->nbuckets];
}

/* The row of a key's weights: one more than its number, or 0 if it is unknown. */
ALWAYS_INLINE uint32_t ngram_table_find(const struct ngram_table *table, uint64_t key)
{
    typedef int32_t check_vector __attribute__((vector_size(16), may_alias));

    for (const struct bucket *bucket = bucket_home(table, key);;
         bucket = bucket_next(table, bucket)) {
        const check_vector *checks = (const check_vector *)bucket;
        uint64_t bytes = byte_vector_bits((byte_vector)(checks[0] == bucket_check(key)))
            | byte_vector_bits((byte_vector)(checks[1] == bucket_check(key))) << 16;

        if (__builtin_expect(bucket->spills == 0, 1) || bytes != 0)
            return bucket->rows[__builtin_ctzll(bytes | 1U << 4 * BUCKET_SLOTS) / 4];
    }
}

/* N-grams on their way into a table. Names and weights are borrowed. A zeroed struct is ready. */
struct ngram_draft {
    struct ngram_entry {
        uint64_t key;
        struct span name; /* its line, without the newline */
        const float *weights;
        size_t width; /* of those; they repeat to fill a wider row */
    } * entries;
    size_t count, capacity;
};

void ngram_draft_add(struct ngram_draft *draft, struct ngram_entry entry);

/* With `anonymous`, only the names' patterns are kept. */
void ngram_draft_add_table(struct ngram_draft *draft, const struct ngram_table *table,
                           bool anonymous);

/* Empties the draft into an indexed table, in the order of the keys, which tells nothing of the
 * posts. The weights of equal keys are added up. */
struct ngram_table ngram_draft_finish(struct ngram_draft *draft, size_t width);

#endif
