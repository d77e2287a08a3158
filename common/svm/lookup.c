#include "common/svm/lookup.h"

#include "common/base/memory.h"

static void insert(struct lookup *lookup, uint64_t key, float weight)
{
    int32_t bits;

    memcpy(&bits, &weight, sizeof bits);
    for (size_t at = key;; at++) {
        struct bucket *bucket = &lookup->buckets[at & lookup->mask];

        for (int slot = 0; slot < BUCKET_SLOTS; slot++)
            if (bucket->checks[slot] == 0 || bucket->checks[slot] == lookup_check(key)) {
                bucket->checks[slot] = lookup_check(key);
                bucket->weights[slot] = bits;
                return;
            }
    }
}

void lookup_build(struct lookup *lookup, const struct svm_model *model, enum scope scope)
{
    struct span names = buffer_span(&model->ngram_names);
    struct ngram ngram;
    size_t nbuckets = 1;

    while (nbuckets * BUCKET_SLOTS < 2 * model->nngrams)
        nbuckets *= 2;
    *lookup = (struct lookup){
        .buckets = allocate_aligned(nbuckets, sizeof *lookup->buckets),
        .mask = nbuckets - 1,
        .words = allocate(REMEMBERED_WORDS, sizeof *lookup->words),
    };
    for (size_t i = 0; ngram_take(&names, &ngram); i++)
        insert(lookup, ngram.key, model->ngram_weights[scope][i]);
}

double lookup_new_word(const struct lookup *lookup, const struct term *term)
{
    double sum = lookup_weight(lookup, ngram_key(PATTERN_WORD, term));
    struct pieces pieces;

    pieces_cut(&pieces, term->views[VIEW_WORD].text);
    for (size_t i = 0; i < pieces.count; i++)
        sum += lookup_weight(lookup, piece_key(pieces.items[i]));
    return sum;
}

void lookup_free(struct lookup *lookup)
{
    free(lookup->buckets);
    free(lookup->words);
    *lookup = (struct lookup){0};
}
