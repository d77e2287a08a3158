/* Regular inflection, run backwards: from a form that no table holds to a word that is known.
 *
 *     chairas -> chairo     pendejísimo -> pendejo     tuiteaban -> tuitear
 *     chíngatelo -> chingar, imperative, with two pronouns */
#ifndef COMMON_LANGUAGE_SPANISH_INFLECT_H
#define COMMON_LANGUAGE_SPANISH_INFLECT_H

#include "common/language/spanish/grammar.h"

struct word_finder {
    bool (*is_listed)(const void *context, struct span word); /* in a word list */
    /* Replaces `found` with the analyses of the known words that are `plain` but for accents. */
    void (*find)(const void *context, struct span plain, struct analyses *found);
    const void *context;
};

/* Each of these adds what analyses it can. */
void analyse_as_verb(struct span word, const struct word_finder *known, struct analyses *out);
void analyse_as_nominal(struct span word, const struct word_finder *known, struct analyses *out);

/* The forms of Argentina and Central America, which only an accent sets apart: "tenés". */
void analyse_as_vos(struct span word, const struct word_finder *known, struct analyses *out);

/* For a form known to belong to the verb `infinitive`. Adds at least one analysis. */
void conjugate_as(struct span form, struct span infinitive, struct analyses *out);

/* The likeliest analysis of a form of which nothing is known but its lemma. */
struct morphology guess_from_ending(struct span form, struct span lemma);

#endif
