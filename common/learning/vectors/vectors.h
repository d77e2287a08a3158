/* Pre-trained word vectors, from fastText's .vec (gzip or not) or .bin, or from the compiled form
 * that vectors_compile writes. Large files are mapped, and a row is read when it is asked for.
 * Once open, vectors may be read by any number of threads. See embed(1). */
#ifndef COMMON_LEARNING_VECTORS_VECTORS_H
#define COMMON_LEARNING_VECTORS_VECTORS_H

#include "common/base/archive.h"
#include "common/learning/vectors/vocabulary.h"

enum {
    VECTORS_MAX_WIDTH = 4096,
    VECTORS_MAX_WORDS = 100 * 1000 * 1000,
    VECTORS_MAX_NGRAM = 64,
};

#define ALL_WORDS SIZE_MAX

/* A word's runs of `shortest` to `longest` characters are hashed into nbuckets further rows. */
struct word_buckets {
    uint32_t nbuckets; /* 0 if there are none */
    uint32_t shortest, longest;
};

struct vectors {
    size_t width;
    size_t count;         /* of words */
    uint64_t fingerprint; /* of the shape and a sample of rows; compiling keeps it */

    char *path;
    struct vocabulary vocabulary;
    struct word_buckets subwords;
    const char *word_rows, *bucket_rows; /* floats, perhaps misaligned */
    size_t *row_offsets; /* instead of word_rows: where each row's text starts in `file` */

    struct mapping *mapping, *spooled_rows;
    struct span file; /* the bytes of `mapping` */
    struct archive archive;
    struct buffer parsed_words, parsed_rows;
};

/* Reads the first max_words words, which are the commonest, or ALL_WORDS. Returns NULL if the file
 * is damaged or of another kind. */
struct vectors *vectors_open(const char *path, size_t max_words, struct error *err);

/* Accepts NULL. */
void vectors_close(struct vectors *vectors);

/* The words in the file's order, for number < count. Case matters, and a word may repeat. */
static inline struct span vectors_word(const struct vectors *vectors, size_t number)
{
    return vocabulary_word(&vectors->vocabulary, number);
}

/* Fills `width` floats with fastText's word vector: the mean of the word's own row, if it has
 * one, and of its subwords' rows. They are all 0 if it has neither. Fails on a damaged row,
 * and if the file has been written to since it was opened. */
MUST_USE bool vectors_lookup(const struct vectors *vectors, struct span word, float *vector,
                             struct error *err);

/* The same without the system call that asks whether the file has changed. Let no result out until
 * vectors_were_sound has vouched for it. */
MUST_USE bool vectors_lookup_unchecked(const struct vectors *vectors, struct span word,
                                       float *vector, struct error *err);

/* Whether all that was read from the file so far can be trusted. Ask after any other
 * failure too, since its message replaces that of the symptom. */
MUST_USE bool vectors_were_sound(const struct vectors *vectors, struct error *err);

/* Saves the vectors of `source` in a form that opens at once. It replaces no other kind of file. */
MUST_USE bool vectors_compile(const char *source, size_t max_words, const char *path,
                              struct error *err);

#endif
