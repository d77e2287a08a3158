/* All that a reading of a word adds to a post's features whatever its neighbours are. It is
 * worked out once and kept with the reading, so that counting a word is one short loop. */
#ifndef COMMON_LANGUAGE_FEATURES_PROFILE_H
#define COMMON_LANGUAGE_FEATURES_PROFILE_H

#include "common/language/analysis/parse.h"
#include "common/language/features/catalogue.h"

struct profile {
    uint64_t traits;
    uint16_t ncolumns;
    uint8_t ninsults; /* the last of the columns, which an excused word does not count in */
    uint8_t rule;     /* the gravest enum rule that has it as a phrase of one word */
    uint16_t mark;    /* the enum feature that counts this punctuation, or NCODED_FEATURES */
    uint8_t nsymbols, nforms, nopenings;
    uint32_t numbers[]; /* the symbols, the openings, then the columns in 16 bits each */
};

/* Those of every reading, forms before lemmas: in a phrase, the other words are better evidence
 * than the tagger's choice. */
static inline const uint32_t *profile_symbols(const struct profile *profile)
{
    return profile->numbers;
}

/* The nodes of the phrases that it may open. */
static inline const uint32_t *profile_openings(const struct profile *profile)
{
    return profile->numbers + profile->nsymbols;
}

static inline const uint16_t *profile_columns(const struct profile *profile)
{
    return (const uint16_t *)(profile->numbers + profile->nsymbols + profile->nopenings);
}

struct profile *profile_make(struct word_cache *cache, const struct catalogue *catalogue,
                             const struct word *word, const struct reading *reading);

/* A set of features, for gathering those of one word. */
struct feature_set {
    size_t count;
    uint16_t items[UINT8_MAX];
};

/* Adds the coded features that follow from a word's class, inflection and spelling. */
void add_word_features(struct feature_set *set, const struct word *word,
                       const struct reading *reading, uint64_t traits);

#endif
