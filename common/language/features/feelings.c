/* Feelings in context: polarity under negation, laughter, and each term's role. */
#include "common/language/features/context.h"

/* How many words a negation reaches: "no me gusta", "no es muy bueno". */
enum { NEGATION_REACH = 3 };

_Static_assert(ROLE_POSITIVE - ROLE_THREAT == TRAIT_POSITIVE - TRAIT_THREAT && TRAIT_THREAT == 0,
               "roles follow the traits that give them");

static enum role role_of(const struct term *term)
{
    uint64_t reasons = (term->traits & (2 * TRAIT(POSITIVE) - 1))
        | (uint64_t)is_about_you(term->morphology) << (ROLE_YOU - ROLE_THREAT)
        | (uint64_t)is_about_me(term->morphology) << (ROLE_ME - ROLE_THREAT);

    /* "Tu puta madre" is part of the command in "chinga tu puta madre". */
    if (term->role != ROLE_NONE
        && (term->role >= ROLE_HOSTILE_NEGATED || !term_has(term, 2 * TRAIT(DEHUMANISING) - 1)))
        return term->role;
    return reasons != 0 ? ROLE_THREAT + __builtin_ctzll(reasons) : ROLE_NONE;
}

static bool insults_someone(const struct term *term)
{
    return term->role >= ROLE_INSULT_YOU && term->role <= ROLE_INSULT;
}

static bool is_negated(const struct term *term)
{
    for (size_t back = 0; back < NEGATION_REACH && !term->opens_sentence && term_is_word(term - 1);
         back++)
        if (term_has(--term, TRAIT(NEGATION)))
            return true;
    return false;
}

static int polarity_of(struct tally *tally, const struct term *term)
{
    bool negative = term_has(term, TRAIT(NEGATIVE));
    bool intensified = term_has(term - 1, TRAIT(INTENSIFIER) | TRAIT(RUDE_INTENSIFIER));
    int strength = intensified || term_has(term, TRAIT(STRONG)) ? 2 : 1;

    if (intensified)
        tally_span(tally, F_POLARITY_INTENSIFIED, term - 1, term);
    if (!is_negated(term))
        return negative ? -strength : strength;
    tally_term(tally, negative ? F_POLARITY_NEGATED_NEGATIVE : F_POLARITY_NEGATED_POSITIVE, term);
    return negative ? 1 : -1;
}

static void add_polarity(struct tally *tally, struct feelings *feelings, const struct parse *post)
{
    for (const struct term *term = post->terms; term < post->terms + post->count; term++) {
        const uint64_t polar = TRAIT(POSITIVE) | TRAIT(NEGATIVE);

        if (term_is(term, CLASS(EMOJI))) {
            feelings->faces++;
            feelings->face_polarity +=
                term_has(term, TRAIT(POSITIVE_EMOJI)) - term_has(term, TRAIT(NEGATIVE_EMOJI));
        }
        /* The words of a phrase share its polarity, and count as one. */
        if (!term_has(term, polar) || (term[-1].traits & polar) == (term->traits & polar))
            continue;
        long polarity = polarity_of(tally, term);

        feelings->polarity += polarity;
        feelings->lowest = polarity < feelings->lowest ? polarity : feelings->lowest;
        feelings->highest = polarity > feelings->highest ? polarity : feelings->highest;
    }
}

static void add_positions(struct tally *tally, struct feelings *feelings, const struct parse *post)
{
    size_t run = 0;

    for (const struct term *term = post->terms; term < post->terms + post->count; term++) {
        if (!term_is_word(term))
            continue;
        run = insults_someone(term) ? run + 1 : 0;
        if (run > 0 && !feelings->has_words)
            tally_term(tally, F_POSITION_OPENS, term);
        feelings->has_words = true;
        feelings->closing_insult = run > 0 ? term : NULL;
        feelings->longest_run = run > feelings->longest_run ? run : feelings->longest_run;
    }
}

void count_feelings(struct tally *tally, struct feelings *feelings, struct parse *post)
{
    bool insults = false;

    for (struct term *term = post->terms; term < post->terms + post->count; term++) {
        term->role = role_of(term);
        insults |= insults_someone(term);
        if ((term->quirks & QUIRK_LAUGHTER) != 0) {
            tally_term(tally, F_LAUGHTER, term);
            if (term->typed.len > feelings->longest_laugh)
                feelings->longest_laugh = term->typed.len;
        }
    }
    feelings->closing_insult = NULL;
    if (insults)
        add_positions(tally, feelings, post);
    feelings->has_words |= post->count > 0;
    add_polarity(tally, feelings, post);
}

void finish_feelings(struct tally *tally, const struct feelings *feelings)
{
    if (feelings->longest_laugh > 0) {
        tally_add(tally, F_LAUGHTER_LENGTH, feelings->longest_laugh);
        tally_add(tally, F_LAUGHTER_WITH_INSULT, feelings->longest_run > 0);
    }
    if (feelings->longest_run > 0)
        tally_add(tally, F_POSITION_LONGEST_RUN, feelings->longest_run);
    if (feelings->closing_insult != NULL)
        tally_term(tally, F_POSITION_ENDS, feelings->closing_insult);
    if (feelings->lowest < feelings->highest) {
        tally_set_value(tally, F_POLARITY_SUM, (double)feelings->polarity);
        tally_set_value(tally, F_POLARITY_MINIMUM, (double)feelings->lowest);
        tally_set_value(tally, F_POLARITY_MAXIMUM, (double)feelings->highest);
    }
    if (feelings->face_polarity != 0)
        tally_set_value(tally, F_POLARITY_EMOJI,
                        (double)feelings->face_polarity / (double)feelings->faces);
}

/* "Golpearte", "te golpeo", "te voy a golpear". */
static bool has_you_as_object(const struct term *verb, const struct sentence *sentence)
{
    if (verb->morphology.clitic_person != 0)
        return verb->morphology.clitic_person == 2;
    for (const struct term *term = verb - 1; term >= sentence->first && verb - term <= 3; term--)
        if (!term_is(term, VERBS | CLASS(ADP)))
            return lemma_is(term, "te") && term[1].morphology.person != 2;
    return false;
}

void count_sentence_feelings(struct tally *tally, const struct sentence *sentence)
{
    const struct term *first = sentence->first, *last = sentence->end - 1;
    uint64_t traits = sentence->traits;

    if ((traits & TRAIT(SWEAR)) != 0 && (sentence->about_you || sentence->about_me))
        tally_span(tally, sentence->about_you ? F_SWEARING_AT_YOU : F_SWEARING_ABOUT_ME, first,
                   last);
    if ((traits & TRAIT(NEGATIVE)) != 0 && sentence->about_you)
        tally_span(tally, F_NEGATIVE_ABOUT_YOU, first, last);
    if ((traits & TRAIT(IDENTITY)) != 0 && (traits & (TRAIT(NEGATIVE) | TRAIT(VIOLENCE))) != 0)
        tally_span(tally, F_NEGATIVE_ABOUT_IDENTITY, first, last);
    for (const struct term *term = first; (traits & TRAIT(VIOLENCE)) != 0 && term <= last; term++)
        if (term_has(term, TRAIT(VIOLENCE)) && term_is(term, VERBS)
            && has_you_as_object(term, sentence))
            tally_term(tally, F_VIOLENCE_AT_YOU, term);
}
