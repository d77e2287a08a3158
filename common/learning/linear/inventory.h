/* The n-grams of the training rows, numbered. */
#ifndef COMMON_LEARNING_LINEAR_INVENTORY_H
#define COMMON_LEARNING_LINEAR_INVENTORY_H

#include "common/learning/core/examples.h"
#include "common/learning/linear/ngrams.h"

/* Lists of n-gram numbers, laid end to end. */
struct ngram_lists {
    uint32_t *items;
    size_t *ends;
    size_t nitems, count;
    size_t items_capacity, ends_capacity;
};

struct ngram_list {
    const uint32_t *items;
    size_t count;
};

/* A zeroed struct is empty and ready. */
struct inventory {
    struct names names;
    uint8_t *patterns; /* of each n-gram */
    struct ngram_lists terms;
    size_t *row_ends; /* in terms */
    size_t nrows;

    size_t patterns_capacity, rows_capacity;
    struct names words;
    struct ngram_lists of_words; /* what depends on the word alone is listed once */
    struct buffer name;
};

void inventory_add_row(struct inventory *inventory, const struct gram_terms *terms);

/* Forgets the n-grams that fewer than min_rows rows have, which no subset could use either, and
 * renumbers the rest. No row may be added afterwards. */
void inventory_close(struct inventory *inventory, size_t min_rows);

static inline struct ngram_list ngram_lists_get(const struct ngram_lists *lists, size_t number)
{
    size_t start = number > 0 ? lists->ends[number - 1] : 0;

    return (struct ngram_list){lists->items + start, lists->ends[number] - start};
}

/* A row's terms, by their numbers in `terms`, and all their n-grams. */
struct inventory_row {
    size_t first, nterms;
    struct ngram_list ngrams;
};

/* An inventory without rows has an empty one for every number. */
struct inventory_row inventory_row(const struct inventory *inventory, size_t row);

struct ngram_tally {
    float rows; /* that have it, each by its weight */
    uint32_t last_row_plus_one;
};

/* Counts a row once for each n-gram in it, however often it occurs. */
void inventory_tally_row(const struct inventory *inventory, uint32_t row, float weight,
                         struct ngram_tally *tallies);

/* For each n-gram, the rows of the subset that have it. The caller frees them. */
struct ngram_tally *inventory_tally(const struct inventory *inventory, struct subset subset);

uint64_t inventory_key(const struct inventory *inventory, uint32_t ngram);

void inventory_free(struct inventory *inventory);

#endif
