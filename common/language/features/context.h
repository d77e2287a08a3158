/* The features that need more than one word. Each pass expects the terms to have their traits. */
#ifndef COMMON_LANGUAGE_FEATURES_CONTEXT_H
#define COMMON_LANGUAGE_FEATURES_CONTEXT_H

#include "common/language/features/profile.h"
#include "common/language/features/tally.h"
#include "common/language/role.h"

/* The terms from first up to end. */
struct sentence {
    struct term *first, *end;
    uint64_t traits;
    bool about_you, about_me;
};

/* What is added up over the pieces of a text, and makes features only at its end. Zero at first. */
struct sums {
    size_t sentences, words, distinct, letters, syllables, capitals;
    size_t characters, spaces, breaks, address_characters;
    size_t foreign, unknown, spanish;
    size_t classes[NCLASSES];
    bool is_closed; /* by a mark after the last word */
};

struct feelings {
    long polarity, lowest, highest, faces, face_polarity;
    size_t longest_laugh, longest_run;
    bool has_words;
    const struct term *closing_insult; /* the last word so far, if it is one */
};

/* Gives a voice to the terms that are put in someone else's mouth. */
void find_reports(struct parse *post, const struct sentence *sentence);

/* Gives their own roles to the hostile acts that are denied or quoted. After find_targets. */
void disown_hostility(struct tally *tally, const struct sentence *sentence);

/* Decides whom each insult is aimed at, and gives its terms their role. */
void find_targets(struct tally *tally, const struct sentence *sentence);

/* Polarity, laughter and where the insults stand; gives every other term its role. */
void count_feelings(struct tally *tally, struct feelings *feelings, struct parse *post);
void finish_feelings(struct tally *tally, const struct feelings *feelings);

/* Who the sentence's rude and negative words are near. */
void count_sentence_feelings(struct tally *tally, const struct sentence *sentence);

/* The kind of sentence, and its punctuation. */
void count_sentence(struct tally *tally, const struct sentence *sentence);

/* Lengths, ratios, capitals, verb groups and social marks. Finishing sets the tally's totals. */
void count_style(struct tally *tally, struct sums *running, const struct lexicon *lexicon,
                 const struct parse *post);
void finish_style(struct tally *tally, const struct sums *sums);

static inline bool term_has(const struct term *term, uint64_t traits)
{
    return (term->traits & traits) != 0;
}

static inline bool lemma_is(const struct term *term, const char *lemma)
{
    return span_is(term_lemma(term), lemma);
}

/* The feature that counts this punctuation, or NCODED_FEATURES. */
static inline enum feature term_mark(const struct term *term)
{
    return term->reading->profile != NULL ? term->reading->profile->mark : NCODED_FEATURES;
}

static inline bool is_clitic(const struct term *term)
{
    return term_is(term, CLASS(PRON)) && term->morphology.person != 0 && term->typed.len <= 3;
}

static inline bool follows_negation(const struct term *verb, const struct sentence *sentence)
{
    const struct term *before = verb - 1 - (verb > sentence->first && is_clitic(verb - 1));

    return before >= sentence->first && term_has(before, TRAIT(NEGATION) | TRAIT(NOBODY));
}

#endif
