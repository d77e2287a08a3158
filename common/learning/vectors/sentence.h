/* fastText's sentence vector: the mean of the words' vectors, each scaled to unit length. Words
 * without a vector do not count, and a text without any gives zeros. */
#ifndef COMMON_LEARNING_VECTORS_SENTENCE_H
#define COMMON_LEARNING_VECTORS_SENTENCE_H

#include "common/learning/vectors/vectors.h"

/* Rows are padded with zeros to a multiple of this, so that loops over them need no remainder. */
enum { SENTENCE_LANES = 16 };

struct sentence_encoder {
    const struct vectors *vectors;
    size_t padded_width;
    float *sentence; /* the result */

    /* The words seen lately and their unit vectors; emptied when full. */
    struct names seen;
    void *memory;
    float *units; /* within memory, aligned */
    bool *has_vector;
    size_t capacity;
};

/* The vectors are borrowed. The size of the cache changes the speed, never the result. */
void sentence_encoder_init(struct sentence_encoder *encoder, const struct vectors *vectors,
                           size_t cache_bytes);

/* Fills encoder->sentence. Fails on a row that is not finite; ask vectors_were_sound before
 * letting any result out. */
MUST_USE bool sentence_encode(struct sentence_encoder *encoder, const struct span *words,
                              size_t count, struct error *err);

void sentence_encoder_free(struct sentence_encoder *encoder);

#endif
