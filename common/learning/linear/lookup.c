#include "common/learning/linear/lookup.h"

#include "common/base/memory.h"

/* At this load, one bucket in eighty spills. */
enum { KEYS_PER_BUCKET = 3 };

static void insert(struct lookup *lookup, uint64_t key, float weight)
{
    for (struct bucket *bucket = lookup_home(lookup, key);; bucket = lookup_next(lookup, bucket)) {
        for (int slot = 0; slot < BUCKET_SLOTS; slot++)
            if (bucket->checks[slot] == 0 || bucket->checks[slot] == lookup_check(key)) {
                bucket->checks[slot] = lookup_check(key);
                bucket->weights[slot] = weight;
                return;
            }
        bucket->spills = 2;
    }
}

void lookup_build(struct lookup *lookup, struct span names, const float *weights, size_t count)
{
    size_t nbuckets = count / KEYS_PER_BUCKET + 1;
    struct ngram ngram;

    *lookup = (struct lookup){
        .buckets = allocate_aligned(nbuckets, sizeof *lookup->buckets),
        .nbuckets = nbuckets,
    };
    for (size_t i = 0; ngram_take(&names, &ngram); i++)
        insert(lookup, ngram.key, weights[i]);
}

static double weigh_word(const struct lookup *lookup, const struct gram_term *term)
{
    double sum = 0;
    struct pieces pieces;
    uint64_t keys[COUNT_OF(pieces.items) + 1];

    pieces_cut(&pieces, term->views[VIEW_WORD].text);
    for (size_t i = 0; i < pieces.count; i++) {
        keys[i] = piece_key(pieces.items[i]);
        __builtin_prefetch(lookup_home(lookup, keys[i]));
    }
    keys[pieces.count] = ngram_key(PATTERN_WORD, term);
    __builtin_prefetch(lookup_home(lookup, keys[pieces.count]));
    for (size_t i = 0; i <= pieces.count; i++)
        sum += lookup_weight(lookup, keys[i]);
    return sum;
}

static struct remembered_word *place_of(const struct lookup *lookup, const struct gram_term *term)
{
    return &lookup->words[term->views[VIEW_WORD].hash % REMEMBERED_WORDS];
}

double lookup_word(struct lookup *lookup, const struct gram_term *term)
{
    struct remembered_word *word = place_of(lookup, term);
    uint64_t mark = term->views[VIEW_WORD].hash | 1;

    if (word->hash != mark)
        *word = (struct remembered_word){mark, weigh_word(lookup, term)};
    return word->weight;
}

/* The tables outgrow the nearer caches, so a batch of terms asks for all its lines at once. */
ALWAYS_INLINE void sum_batch(struct lookup *lookup, const struct gram_term *terms, size_t count,
                             size_t npatterns, double *sums)
{
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(place_of(lookup, &terms[i]));
#pragma GCC unroll NPATTERNS
        for (size_t pattern = FIRST_IN_CONTEXT; pattern < npatterns; pattern++)
            __builtin_prefetch(lookup_home(lookup, ngram_key(pattern, &terms[i])));
    }
    for (size_t i = 0; i < count; i++) {
        float in_context = 0;

#pragma GCC unroll NPATTERNS
        for (size_t pattern = FIRST_IN_CONTEXT; pattern < npatterns; pattern++)
            in_context += lookup_weight(lookup, ngram_key(pattern, &terms[i]));
        sums[i + 1] = sums[i] + (lookup_word(lookup, &terms[i]) + in_context);
    }
}

void lookup_post(struct lookup *lookup, const struct gram_terms *post, enum token_source source,
                 double *sums)
{
    enum { BATCH = 32 };

    sums[0] = 0;
    for (size_t first = 0; first < post->count; first += BATCH) {
        size_t count = post->count - first < BATCH ? post->count - first : BATCH;

        if (source == TOKENS_ANALYSED)
            sum_batch(lookup, post->terms + first, count, NPATTERNS, sums + first);
        else
            sum_batch(lookup, post->terms + first, count, FIRST_TAGGED, sums + first);
    }
}
