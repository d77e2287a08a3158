/* What a token does in its post: see bronca-features(7). Models store the names. */
#ifndef COMMON_LANGUAGE_ROLE_H
#define COMMON_LANGUAGE_ROLE_H

#include "common/language/spanish/grammar.h"

enum role {
    ROLE_NONE,
    ROLE_INSULT_YOU,
    ROLE_INSULT_THIRD,
    ROLE_INSULT_GROUP,
    ROLE_INSULT, /* with no clear target */
    ROLE_INSULT_SELF,
    ROLE_INSULT_THING,
    ROLE_INSULT_NEGATED,
    ROLE_INSULT_QUOTED,
    ROLE_HOSTILE_NEGATED,
    ROLE_HOSTILE_QUOTED,
    ROLE_THREAT,
    ROLE_WISH,
    ROLE_COMMAND,
    ROLE_DISMISSAL,
    ROLE_SEXUAL,
    ROLE_DEHUMANISING,
    ROLE_SWEAR_PRAISE,
    ROLE_SWEAR_COMPLAINT,
    ROLE_SWEAR_EXCLAMATION,
    ROLE_SWEAR_INTENSIFIER,
    ROLE_SWEAR,
    ROLE_VIOLENCE,
    ROLE_IDENTITY,
    ROLE_NEGATION,
    ROLE_PERSON,
    ROLE_NEGATIVE,
    ROLE_POSITIVE,
    ROLE_YOU,
    ROLE_ME,
    NROLES
};

extern const struct short_name ROLE_NAMES[NROLES]; /* "insult.you" */

/* Whether the role says more than the word that has it, as a pronoun's or a negation's does not. */
static inline bool role_is_loaded(enum role role)
{
    return role != ROLE_NONE && role != ROLE_NEGATION && role != ROLE_YOU && role != ROLE_ME;
}

#endif
