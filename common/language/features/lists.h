/* Matching a post against the word lists. A word counts once in a list, parents included, however
 * many entries it matches; so does a phrase, and the words in it do not count there again. */
#ifndef COMMON_LANGUAGE_FEATURES_LISTS_H
#define COMMON_LANGUAGE_FEATURES_LISTS_H

#include "common/language/features/tally.h"

struct phrase {
    uint32_t list;
    uint32_t first, last; /* terms */
};

/* Meant to be reused from post to post. A zeroed struct is empty and ready. */
struct phrases {
    struct phrase *items; /* by first term, longest first */
    size_t count, capacity;
    uint32_t *covered; /* by column: 0, or one more than the last term that has counted there */
};

/* Finds the phrases, and gives each term its traits. Every term must have its profile. */
void find_phrases(struct phrases *phrases, const struct lexicon *lexicon, struct parse *post);

/* Gives each term the rule that covers it, if any. After find_phrases. */
void find_rulings(const struct phrases *phrases, const struct lexicon *lexicon, struct parse *post);

/* Counts the phrases, and each word in the columns of its profile. */
void count_words_and_phrases(struct tally *tally, struct phrases *phrases,
                             const struct lexicon *lexicon, const struct parse *post);

void phrases_free(struct phrases *phrases);

#endif
