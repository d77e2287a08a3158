#include "common/language/lexicon/traits.h"

#include "common/base/compiler.h"

static const struct {
    const char *list;
    uint64_t traits;
} MEANINGS[] = {
    {"feelings.insult", TRAIT(INSULT)},
    {"feelings.insult_if_aimed", TRAIT(INSULT_IF_AIMED)},
    {"feelings.offence", TRAIT(OFFENCE)},
    {"feelings.swear", TRAIT(SWEAR)},
    {"feelings.swear.intensifier", TRAIT(RUDE_INTENSIFIER)},
    {"feelings.swear.praise", TRAIT(RUDE_PRAISE)},
    {"feelings.swear.exclamation", TRAIT(RUDE_EXCLAMATION)},
    {"feelings.swear.complaint", TRAIT(RUDE_COMPLAINT)},
    {"feelings.hostile", TRAIT(HOSTILE)},
    {"feelings.hostile.threat", TRAIT(THREAT)},
    {"feelings.hostile.command", TRAIT(COMMAND)},
    {"feelings.hostile.wish", TRAIT(WISH)},
    {"feelings.hostile.dismissal", TRAIT(DISMISSAL)},
    {"feelings.hostile.sexual", TRAIT(SEXUAL)},
    {"feelings.hostile.dehumanising", TRAIT(DEHUMANISING)},
    {"feelings.violence", TRAIT(VIOLENCE)},
    {"feelings.positive", TRAIT(POSITIVE)},
    {"feelings.positive.strong", TRAIT(STRONG)},
    {"feelings.negative", TRAIT(NEGATIVE)},
    {"feelings.negative.strong", TRAIT(STRONG)},
    {"feelings.emoji_positive", TRAIT(POSITIVE_EMOJI)},
    {"feelings.emoji_negative", TRAIT(NEGATIVE_EMOJI)},
    {"feelings.intensifier", TRAIT(INTENSIFIER)},
    {"errors.foreign_word", TRAIT(FOREIGN)},
    {"errors.known_mistake", TRAIT(MISTAKE)},
    {"grammar.adverb.negation", TRAIT(NEGATION)},
    {"grammar.verb.copular", TRAIT(COPULA)},
    {"grammar.verb.intransitive", TRAIT(INTRANSITIVE)},
    {"grammar.verb.irregular", TRAIT(IRREGULAR)},
    {"grammar.determiner.demonstrative", TRAIT(DEMONSTRATIVE)},
    {"grammar.pronoun.demonstrative", TRAIT(DEMONSTRATIVE)},
    {"grammar.given_name_male", TRAIT(MALE_NAME)},
    {"grammar.given_name_female", TRAIT(FEMALE_NAME)},
    {"topics.surname", TRAIT(SURNAME)},
    {"topics.person", TRAIT(PERSON)},
    {"topics.occupation", TRAIT(PERSON)},
    {"topics.women", TRAIT(PERSON)},
    {"topics.men", TRAIT(PERSON)},
    {"topics.identity", TRAIT(IDENTITY)},
    {"topics.demonym", TRAIT(IDENTITY)},
    {"topics.capital", TRAIT(PLACE)},
    {"topics.country", TRAIT(PLACE)},
    {"topics.place_mexican", TRAIT(PLACE)},
    {"topics.place_world", TRAIT(PLACE)},
    {"topics.organisation", TRAIT(ORGANISATION)},
    {"topics.inclusive", TRAIT(INCLUSIVE)},
    {"cues.abbreviation", TRAIT(ABBREVIATION)},
    {"cues.guarded", TRAIT(GUARDED)},
    {"cues.saying", TRAIT(SAYING)},
    {"cues.frame", TRAIT(FRAME)},
    {"cues.nobody", TRAIT(NOBODY)},
    {"cues.condition", TRAIT(CONDITION)},
    {"cues.harmless", TRAIT(HARMLESS)},
    {"cues.of", TRAIT(OF)},
    {"cues.that", TRAIT(THAT)},
    {"cues.more", TRAIT(MORE)},
    {"cues.what", TRAIT(WHAT)},
    {"cues.how", TRAIT(HOW)},
    {"cues.cause", TRAIT(CAUSE)},
    {"cues.manner", TRAIT(MANNER)},
    {"cues.filler", TRAIT(FILLER)},
    {"cues.forceful", TRAIT(FORCEFUL)},
    {"cues.pet", TRAIT(PET)},
    {"cues.hail", TRAIT(HAIL)},
    {"cues.polite_you", TRAIT(POLITE_YOU)},
    {"cues.third_person", TRAIT(THIRD_PERSON)},
    {"cues.writer", TRAIT(WRITER)},
    {"cues.to_writer", TRAIT(TO_WRITER)},
    {"cues.reflexive_link", TRAIT(REFLEXIVE_LINK)},
    {"cues.seeming", TRAIT(SEEMING)},
    {"cues.opinion", TRAIT(OPINION)},
    {"cues.calling", TRAIT(CALLING)},
};

uint64_t traits_of_list(struct span name)
{
    uint64_t traits = 0;

    for (size_t i = 0; i < COUNT_OF(MEANINGS); i++) {
        size_t len = strlen(MEANINGS[i].list);

        if (span_starts(name, MEANINGS[i].list) && (name.len == len || name.data[len] == '.'))
            traits |= MEANINGS[i].traits;
    }
    return traits;
}
