/* Finds a word's number among millions. Unlike struct names, it leaves the words where they lie
 * in a mapped file, and its table can be mapped too, so every offset is checked when used. */
#ifndef COMMON_LEARNING_VECTORS_VOCABULARY_H
#define COMMON_LEARNING_VECTORS_VOCABULARY_H

#include "common/base/checksum.h"
#include "common/base/names.h"

struct vocabulary {
    struct span text; /* under 4 GiB; a NUL follows each word, and anything may follow that */
    size_t count;
    const uint32_t *starts;
    /* Open addressing. Under the mask nslots - 1, a slot holds a word's number plus one, and
     * above it, bits of the word's hash; 0 is free. */
    const uint32_t *slots;
    size_t nslots;
    struct block_guard *guard; /* of the file in which all those lie, or NULL */

    uint32_t *own_starts, *own_slots;
    size_t starts_capacity;
};

/* Numbers the word that starts at this offset of the text. */
void vocabulary_add(struct vocabulary *vocabulary, size_t start);

/* Ends the additions. Of words that repeat, the first is the one found. */
void vocabulary_index(struct vocabulary *vocabulary, struct span text);

size_t vocabulary_slots_for(size_t count);

struct span vocabulary_word(const struct vocabulary *vocabulary, size_t number);

/* The word's number, or NAME_MISSING. */
uint32_t vocabulary_find(const struct vocabulary *vocabulary, struct span word);

void vocabulary_free(struct vocabulary *vocabulary);

#endif
