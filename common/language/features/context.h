/* The features that need more than one word. Each pass expects the terms to have their traits. */
#ifndef COMMON_LANGUAGE_FEATURES_CONTEXT_H
#define COMMON_LANGUAGE_FEATURES_CONTEXT_H

#include "common/language/features/tally.h"
#include "common/language/role.h"

/* The terms from first up to end. */
struct sentence {
    struct term *first, *end;
    uint64_t traits;
    bool about_you, about_me;
};

/* Decides whom each insult is aimed at, and gives its terms their role. */
void find_targets(struct tally *tally, const struct sentence *sentence);

/* Polarity, laughter and where the insults stand; gives every other term its role. */
void count_feelings(struct tally *tally, struct parse *post);

/* Who the sentence's rude and negative words are near. */
void count_sentence_feelings(struct tally *tally, const struct sentence *sentence);

/* The kind of sentence, and its punctuation. */
void count_sentence(struct tally *tally, const struct sentence *sentence);

/* Lengths, ratios, capitals, verb groups and social marks. Sets the tally's totals of words and
 * characters; that of sentences must be set already. */
void count_style(struct tally *tally, const struct lexicon *lexicon, const struct parse *post);

static inline bool term_has(const struct term *term, uint64_t traits)
{
    return (term->traits & traits) != 0;
}

static inline bool lemma_is(const struct term *term, const char *lemma)
{
    return span_is(term_lemma(term), lemma);
}

#endif
