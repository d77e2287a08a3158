/* Words that are spelt well, accents aside: what every repair in resolve.c must arrive at. */
#ifndef COMMON_LANGUAGE_ANALYSIS_RECOGNISE_H
#define COMMON_LANGUAGE_ANALYSIS_RECOGNISE_H

#include "common/language/analysis/resolve.h"

/* Fills a result that has no analyses yet, or returns false and leaves it so. */
bool recognise_word(const struct resolver *resolver, struct span word, struct resolution *result);

/* The two halves of a struct word_finder, whose context is a resolver. What is known is the
 * dictionary's common words, or else the lists' words. */
bool is_in_a_list(const void *context, struct span word);
void find_known(const void *context, struct span plain, struct analyses *found);

/* Neither a guess nor a name. */
static inline bool is_sure(struct morphology morphology)
{
    return !morphology.rare && morphology.class != CLASS_PROPN;
}

bool has_sure_analysis(const struct analyses *analyses);

/* Whether the likeliest analysis is an entry of a rude list. */
bool reads_as_rude(const struct lexicon *lexicon, const struct analyses *analyses);

/* Whether the likeliest analysis is rude or guarded. */
bool reads_as_loaded(const struct lexicon *lexicon, const struct analyses *analyses);

/* Whether a form that the index of disguises calls loaded is truly read so. The index guesses at
 * inflections, and has "meca" from the insult "meco". */
bool is_loaded_word(const struct resolver *resolver, const struct disguises *disguises,
                    struct span plain);

void add_guessed_analysis(struct span word, struct analyses *analyses);

#endif
