/* The lists that the code itself consults. A list also has the traits of every list that its
 * name extends, so a user's feelings/insult.regional.txt is treated as insults. */
#ifndef COMMON_LANGUAGE_LEXICON_TRAITS_H
#define COMMON_LANGUAGE_LEXICON_TRAITS_H

#include "common/base/span.h"

enum trait_number {
    /* Those that give a word its role, most telling first, as in enum role. */
    TRAIT_THREAT,
    TRAIT_WISH,
    TRAIT_COMMAND,
    TRAIT_DISMISSAL,
    TRAIT_SEXUAL,
    TRAIT_DEHUMANISING,
    TRAIT_RUDE_PRAISE,
    TRAIT_RUDE_COMPLAINT,
    TRAIT_RUDE_EXCLAMATION,
    TRAIT_RUDE_INTENSIFIER,
    TRAIT_SWEAR,
    TRAIT_VIOLENCE,
    TRAIT_IDENTITY,
    TRAIT_NEGATION,
    TRAIT_PERSON,
    TRAIT_NEGATIVE,
    TRAIT_POSITIVE,

    TRAIT_INSULT,
    TRAIT_INSULT_IF_AIMED,
    TRAIT_OFFENCE,
    TRAIT_HOSTILE,
    TRAIT_STRONG,
    TRAIT_POSITIVE_EMOJI,
    TRAIT_NEGATIVE_EMOJI,
    TRAIT_INTENSIFIER,
    TRAIT_COPULA,
    TRAIT_INTRANSITIVE,
    TRAIT_IRREGULAR,
    TRAIT_DEMONSTRATIVE,
    TRAIT_MALE_NAME,
    TRAIT_FEMALE_NAME,
    TRAIT_SURNAME,
    TRAIT_PLACE,
    TRAIT_ORGANISATION,
    TRAIT_FOREIGN,
    TRAIT_MISTAKE,
    TRAIT_INCLUSIVE,

    /* Those of lexicons/cues, whose files say what each is for. */
    TRAIT_OF,
    TRAIT_THAT,
    TRAIT_MORE,
    TRAIT_WHAT,
    TRAIT_HOW,
    TRAIT_CAUSE,
    TRAIT_MANNER,
    TRAIT_FILLER,
    TRAIT_FORCEFUL,
    TRAIT_PET,
    TRAIT_HAIL,
    TRAIT_POLITE_YOU,
    TRAIT_THIRD_PERSON,
    TRAIT_WRITER,
    TRAIT_TO_WRITER,
    TRAIT_REFLEXIVE_LINK,
    TRAIT_SEEMING,
    TRAIT_OPINION,
    TRAIT_CALLING,
    TRAIT_ABBREVIATION,
    TRAIT_GUARDED,
    TRAIT_SAYING,
    TRAIT_FRAME,
    TRAIT_NOBODY,
    TRAIT_CONDITION,
    TRAIT_HARMLESS,
    NTRAITS
};

_Static_assert(NTRAITS <= 64, "a set of traits is 64 bits");

/* Sets of traits are bit masks: TRAIT(INSULT) | TRAIT(SWEAR). */
#define TRAIT(name) ((uint64_t)1 << TRAIT_##name)

#define PERSONAL_NAME (TRAIT(MALE_NAME) | TRAIT(FEMALE_NAME) | TRAIT(SURNAME))

#define INSULTING (TRAIT(INSULT) | TRAIT(INSULT_IF_AIMED))
#define ABUSIVE (INSULTING | TRAIT(HOSTILE))

/* The words that people disguise. */
#define RUDE                                                                                       \
    (TRAIT(INSULT) | TRAIT(INSULT_IF_AIMED) | TRAIT(OFFENCE) | TRAIT(SWEAR) | TRAIT(HOSTILE)       \
     | TRAIT(VIOLENCE))

/* name is a list's, with its category: "feelings.insult.looks". */
uint64_t traits_of_list(struct span name);

#endif
