/* Whom an insult is aimed at. Half of all harmless Mexican tweets swear, so this is what tells
 *
 *     eres un pendejo      qué pendeja estoy      pinche frío      pinches vecinos
 *
 * apart. Rude words that stand together make one slur; then what it is attached to decides, or
 * the verb that links it to a subject, or failing those, whom the sentence speaks of. */
#include "common/language/features/context.h"

enum { FARTHEST_VERB = 6 };

#define HUMAN (TRAIT(PERSON) | TRAIT(IDENTITY))

struct slur {
    struct term *first, *last;
    bool has_insult;                   /* a word that insults whatever it is said of */
    bool has_conditional;              /* one that insults only a person: "basura" */
    bool has_intensifier;              /* "pinche", "de mierda" */
    bool has_your;                     /* "hijo de tu puta madre" */
    const struct term *person, *thing; /* what it is attached to, or NULL */
};

struct aim {
    enum role role;
    enum feature evidence; /* NCODED_FEATURES if no feature counts it */
};

static struct aim aim_at(enum role role)
{
    return (struct aim){role, NCODED_FEATURES};
}

static bool is_insult(const struct term *term)
{
    return term_has(term, INSULTING) && !term->excused;
}

static bool is_rude(const struct term *term)
{
    return is_insult(term) || term_has(term, TRAIT(RUDE_INTENSIFIER));
}

static bool is_person(const struct term *term)
{
    if (term_is(term, CLASS(PROPN)))
        return !term_has(term, TRAIT(PLACE));
    return term_has(term, HUMAN | PERSONAL_NAME) && term_is(term, NOMINALS);
}

/* A word that insults only a person, with nobody in sight. */
static bool needs_proof(const struct slur *slur)
{
    return !slur->has_insult && !slur->has_intensifier && slur->person == NULL;
}

/* Any name may be a person's, but beside a mild word it is likelier a title: "Criminal Case". */
static bool is_victim(const struct term *term, const struct slur *slur)
{
    return is_person(term) && (!needs_proof(slur) || term_has(term, HUMAN | PERSONAL_NAME));
}

static bool agree(const struct term *a, const struct term *b)
{
    struct morphology x = a->morphology, y = b->morphology;

    return x.number == y.number
        && (x.gender == y.gender || x.gender == COMMON_GENDER || y.gender == COMMON_GENDER);
}

static bool is_plural(const struct slur *slur)
{
    return slur->first->morphology.number == PLURAL
        || (slur->last->morphology.number == PLURAL && term_is(slur->last - 1, CLASS(DET))
            && slur->last - slur->first > 1)
        || (slur->last->morphology.number == PLURAL && term_has(slur->last - 1, TRAIT(OF)))
        || (slur->person != NULL && slur->person->morphology.number == PLURAL);
}

/* The noun that the slur qualifies: "puta tarea", "vecino de mierda", "película estúpida". */
static void find_noun(struct slur *slur, const struct sentence *sentence)
{
    const struct term *before = slur->first - 1, *after = slur->last + 1;
    /* The tagger often takes "putas gomitas" for a noun and its adjective. */
    bool intensifies = term_has(slur->last, TRAIT(RUDE_INTENSIFIER) | TRAIT(FORCEFUL));

    if (after < sentence->end && term_is(after, NOMINALS) && !term_is(slur->first, CLASS(ADP))) {
        if (is_victim(after, slur))
            slur->person = after;
        else if ((after->quirks & QUIRK_UNKNOWN) != 0 && intensifies)
            slur->has_insult = true; /* a made-up word after "pinche" is a made-up insult */
        else if (term_is(after, CLASS(ADJ))
                     ? intensifies && after->word->readings[0].morphology.class == CLASS_NOUN
                     : intensifies || term_is(slur->last, CLASS(ADJ)))
            slur->thing = after;
    }
    /* "Qué día tan culero", "gente bien pendeja". */
    before -= before > sentence->first && term_has(before, TRAIT(INTENSIFIER))
        && term_is(before, CLASS(ADV)) && agree(before - 1, slur->first);
    if (slur->person != NULL || slur->thing != NULL || before < sentence->first
        || !term_is(before, NOMINALS))
        return;
    if (is_victim(before, slur))
        slur->person = before;
    else if (term_is(before, CLASS(NOUN)) && !term_has(before, TRAIT(HOSTILE))
             && (term_is(slur->first, CLASS(ADP)) || agree(before, slur->first)))
        slur->thing = before;
}

static struct slur gather_slur(struct term *first, const struct sentence *sentence)
{
    struct slur slur = {.first = first, .last = first};

    for (struct term *term = first; term < sentence->end && is_rude(term); term++) {
        slur.last = term;
        slur.has_your |= term_is(term, CLASS(DET)) && term->morphology.person == 2;
        slur.has_insult |= is_insult(term) && term_has(term, TRAIT(INSULT));
        slur.has_conditional |= is_insult(term) && term_has(term, TRAIT(INSULT_IF_AIMED));
        slur.has_intensifier |= term_has(term, TRAIT(RUDE_INTENSIFIER));
        /* "Pinche vieja" is listed whole, and has its person inside. */
        if (term > first && term_has(term, HUMAN)
            && (term[-1].reading->profile->traits & TRAIT(RUDE_INTENSIFIER)) != 0)
            slur.person = term;
    }
    find_noun(&slur, sentence);
    return slur;
}

/* "No eres más que un idiota" denies nothing. */
static bool is_nothing_but(const struct term *term)
{
    return term_has(term, TRAIT(MORE)) && term_has(term + 1, TRAIT(THAT));
}

/* What may stand between a verb and the insult it predicates: "eres un verdadero y gran...". */
static bool is_filler(const struct term *term)
{
    return !term_has(term, TRAIT(NEGATION))
        && (term_is(term, CLASS(DET) | CLASS(ADJ) | CLASS(ADV) | CLASS(NUM)) || is_rude(term)
            || term_has(term, TRAIT(INTENSIFIER) | TRAIT(FILLER)) || is_person(term)
            || is_nothing_but(term - 1));
}

/* Some verbs link only with a pronoun: "te ves tonto", but not "ves un burro". */
static bool is_linking(const struct term *verb)
{
    if (!term_is(verb, VERBS))
        return false;
    return term_has(verb, TRAIT(COPULA))
        || ((verb->morphology.clitics > 0 || is_clitic(verb - 1)
             || !is_finite_verb(verb->morphology))
            && term_has(verb, TRAIT(REFLEXIVE_LINK)));
}

static const struct term *linking_verb(const struct slur *slur, const struct sentence *sentence)
{
    const struct term *term = slur->first - 1;

    while (term > sentence->first && slur->first - term < FARTHEST_VERB && is_filler(term))
        term--;
    if (term >= sentence->first && is_linking(term))
        return term;
    /* "Qué tonta eres", "lo loca que estoy"; but in "la basura está ahí" it is the subject. */
    term = slur->first - 1;
    if (term_is(term, CLASS(DET)) && !term_has(term, TRAIT(WHAT) | TRAIT(HOW)))
        return NULL;
    term = slur->last + 1;
    while (term < sentence->end && term - slur->last < 3
           && (is_clitic(term) || term_has(term, TRAIT(THAT))))
        term++;
    return term < sentence->end && is_linking(term) && is_finite_verb(term->morphology) ? term
                                                                                        : NULL;
}

static bool is_denied(const struct term *verb, const struct sentence *sentence)
{
    /* "No creo que seas tonta". */
    if (verb - sentence->first > 2 && term_has(verb - 1, TRAIT(THAT))
        && term_has(verb - 2, TRAIT(OPINION)) && verb[-2].morphology.person == 1)
        return follows_negation(verb - 2, sentence);
    /* "No seas pendejo" denies nothing. */
    return follows_negation(verb, sentence) && !is_nothing_but(verb + 1)
        && verb->morphology.tense != PRESENT_SUBJUNCTIVE && verb->morphology.tense != IMPERATIVE;
}

static bool may_be_subject(const struct term *term)
{
    return term_is(term, CLASS(NOUN) | CLASS(PROPN)) || term->morphology.gender == NEUTER
        || term_has(term, TRAIT(POLITE_YOU) | TRAIT(THIRD_PERSON));
}

/* The nearest noun before the verb, or the one after the slur in "es una mierda este celular".
 * NULL if the subject is left unsaid. */
static const struct term *subject_of(const struct term *verb, const struct slur *slur,
                                     const struct sentence *sentence)
{
    const struct term *after = slur->last + 1;

    for (const struct term *term = verb - 1; term >= sentence->first && verb - term < FARTHEST_VERB
         && term_is_word(term) && !is_finite_verb(term->morphology);
         term--)
        if (may_be_subject(term) && !is_clitic(term))
            return term;
    if (term_has(verb + 1, TRAIT(POLITE_YOU)))
        return verb + 1;
    after += after < sentence->end && term_is(after, CLASS(DET));
    return after < sentence->end && may_be_subject(after) ? after : NULL;
}

static bool is_thing(const struct term *subject)
{
    return term_is(subject, CLASS(PRON)) ? subject->morphology.gender == NEUTER
                                         : !is_person(subject) && !is_insult(subject);
}

static struct aim aim_by_subject(const struct slur *slur, const struct term *verb,
                                 const struct sentence *sentence)
{
    const struct term *subject = subject_of(verb, slur, sentence);
    bool forbids = verb->morphology.tense == PRESENT_SUBJUNCTIVE && subject == NULL
        && follows_negation(verb, sentence); /* "no sean pendejos" */

    if (forbids || (subject != NULL && term_has(subject, TRAIT(POLITE_YOU))))
        return (struct aim){ROLE_INSULT_YOU, F_TARGET_PREDICATE};
    /* To run down "tu opinión" is to run down its owner. */
    if (subject != NULL && term_is(subject - 1, CLASS(DET)) && subject[-1].morphology.person == 2)
        return aim_at(ROLE_INSULT_YOU);
    if (subject != NULL && slur->person == NULL && is_thing(subject))
        return aim_at(ROLE_INSULT_THING);
    /* "Es horrible" and "es una vergüenza" are mostly said of events. */
    if (subject == NULL && needs_proof(slur) && !is_plural(slur))
        return aim_at(term_is(slur->first, CLASS(ADJ)) && slur->first->morphology.gender != FEMININE
                          ? ROLE_NONE
                          : ROLE_INSULT);
    return aim_at(is_plural(slur) ? ROLE_INSULT_GROUP : ROLE_INSULT_THIRD);
}

/* The person of a verb group: that of its finite verb, or of the pronoun in "me siento". */
static unsigned person_of(const struct term *verb, const struct sentence *sentence)
{
    if (verb->morphology.clitic_person != 0)
        return verb->morphology.clitic_person;
    for (size_t back = 0; back < 3 && verb > sentence->first && !is_finite_verb(verb->morphology);
         back++)
        verb--;
    if (!is_finite_verb(verb->morphology))
        return 0;
    if (verb > sentence->first && is_clitic(verb - 1) && verb->morphology.person == 3
        && !term_has(verb, TRAIT(SEEMING)))
        return verb[-1].morphology.person;
    /* "Estaba" is "I was" as much as "she was". */
    if (verb->morphology.tense == IMPERFECT && verb->morphology.person == 3
        && verb->morphology.number == SINGULAR && sentence->about_me)
        return 1;
    return verb->morphology.tense == IMPERATIVE ? 2 : verb->morphology.person;
}

static struct aim aim_by_verb(const struct slur *slur, const struct term *verb,
                              const struct sentence *sentence)
{
    if (is_denied(verb, sentence))
        return aim_at(ROLE_INSULT_NEGATED);
    switch (person_of(verb, sentence)) {
    case 1:
        return aim_at(ROLE_INSULT_SELF);
    case 2:
        return (struct aim){ROLE_INSULT_YOU, F_TARGET_PREDICATE};
    case 3:
        return aim_by_subject(slur, verb, sentence);
    default:
        return aim_at(ROLE_INSULT);
    }
}

static bool is_edge(const struct term *term, const struct sentence *sentence)
{
    return term < sentence->first || term >= sentence->end || !term_is_word(term)
        || term_is(term, CLASS(INTJ));
}

/* "Hola, pendejo", "tú, pendejo". */
static bool hails(const struct term *before, const struct sentence *sentence)
{
    before -= before > sentence->first && span_is(term_form(before), ",");
    return term_has(before, TRAIT(HAIL));
}

/* "Yo bien pendeja", "me dijo puta". */
static bool points_at_me(const struct term *before, const struct sentence *sentence)
{
    if (before > sentence->first && term_has(before, TRAIT(CALLING)))
        return term_has(before - 1, TRAIT(TO_WRITER)) && before->morphology.person == 3;
    before -= before > sentence->first && term_has(before, TRAIT(INTENSIFIER));
    return term_has(before, TRAIT(WRITER));
}

/* A finger is raised at whoever sees it, unless words say otherwise: "@ana 🖕", but "lunes 🖕".
 */
static bool is_gesture_at_reader(const struct slur *slur, const struct sentence *sentence)
{
    if (!term_is(slur->first, CLASS(EMOJI)) && !term_is(slur->last, CLASS(EMOJI)))
        return false;
    return sentence->about_you || slur->first == sentence->first
        || slur->first[-1].kind == TOKEN_MENTION || slur->last[1].kind == TOKEN_MENTION;
}

static struct aim aim_by_place(const struct slur *slur, const struct sentence *sentence)
{
    const struct term *before = (slur->person == slur->first - 1 ? slur->person : slur->first) - 1;
    const struct term *after = (slur->person == slur->last + 1 ? slur->person : slur->last) + 1;
    enum role others = is_plural(slur) ? ROLE_INSULT_GROUP : ROLE_INSULT_THIRD;
    bool has_opener = before >= sentence->first;

    if (slur->has_your || (is_clitic(slur->first) && slur->first->morphology.person == 2)
        || slur->first->morphology.clitic_person == 2)
        return (struct aim){ROLE_INSULT_YOU, F_TARGET_VOCATIVE};
    if (is_clitic(slur->first) && slur->first->morphology.person == 3) /* "lo mando al diablo" */
        return aim_at(others);
    if (is_gesture_at_reader(slur, sentence))
        return (struct aim){ROLE_INSULT_YOU, F_TARGET_VOCATIVE};
    if (has_opener && term_has(before, TRAIT(DEMONSTRATIVE)))
        return (struct aim){others, F_TARGET_DEMONSTRATIVE};
    if (has_opener && term_is(before, CLASS(DET)) && !term_has(before, TRAIT(WHAT)))
        return aim_at(before->morphology.person == 2 ? ROLE_INSULT_YOU : others);
    if (has_opener && hails(before, sentence))
        return (struct aim){ROLE_INSULT_YOU, F_TARGET_VOCATIVE};
    if (has_opener && !sentence->about_you && points_at_me(before, sentence))
        return aim_at(ROLE_INSULT_SELF);
    bool stands_apart = is_edge(before, sentence) || is_edge(after, sentence)
        || (term_has(before, TRAIT(CAUSE)) && is_edge(before - 1, sentence));
    bool is_governed = has_opener && term_is(before, CLASS(ADP) | CLASS(SCONJ));

    if (is_governed && term_has(before, TRAIT(MANNER)) && !term_is(slur->first, CLASS(DET))
        && sentence->about_me && !sentence->about_you && !is_plural(slur) && slur->person == NULL)
        return aim_at(ROLE_INSULT_SELF); /* "me pasa por pendeja" */
    if (stands_apart && sentence->about_you)
        return (struct aim){ROLE_INSULT_YOU, is_governed ? NCODED_FEATURES : F_TARGET_VOCATIVE};
    return aim_at(slur->person != NULL || is_plural(slur) ? others : ROLE_INSULT);
}

/* "Mi perra", "una perrita": a pet, unless it is said of someone. */
static bool is_pet(const struct slur *slur)
{
    const struct term *term = slur->first;

    return term == slur->last && term_has(term, TRAIT(PET))
        && (term->morphology.degree == DIMINUTIVE
            || (term_is(term - 1, CLASS(DET)) && term[-1].morphology.person == 1));
}

/* Reported speech leaves the writer's own names for people as they are: "dicen que ese idiota
 * ganó", "¿no crees que eres un idiota?". */
static bool is_borrowed(const struct slur *slur, struct aim aim, const struct term *verb)
{
    const struct term *opener = (slur->person == slur->first - 1 ? slur->person : slur->first) - 1;

    if (slur->first->voice == VOICE_OWN || aim.role == ROLE_NONE || aim.role > ROLE_INSULT)
        return false;
    if (verb != NULL)
        return slur->first->voice == VOICE_QUOTED || aim.evidence != F_TARGET_PREDICATE;
    opener -= term_has(opener, TRAIT(INTENSIFIER));
    return !term_is(opener, CLASS(DET))
        || (slur->first->voice == VOICE_QUOTED && opener->morphology.person == 2);
}

/* "Eres un estúpido animal": what follows the insult is the reader too, and no thing. */
static bool is_said_of_reader(const struct slur *slur, const struct sentence *sentence)
{
    const struct term *verb = linking_verb(slur, sentence);

    return slur->has_insult && !slur->has_intensifier && verb != NULL && verb < slur->first
        && person_of(verb, sentence) == 2;
}

/* ROLE_NONE if the slur turns out to be no insult: "saca la basura", "un chingo". */
static struct aim aim_of(const struct slur *slur, const struct sentence *sentence)
{
    if (slur->thing != NULL)
        return aim_at(slur->has_insult || slur->has_intensifier ? ROLE_INSULT_THING : ROLE_NONE);
    if (!slur->has_insult && !slur->has_conditional && slur->person == NULL)
        return aim_at(ROLE_NONE);

    /* "No odio a los gays", "nunca te voy a mandar al diablo". */
    if ((is_clitic(slur->first) || slur->first->morphology.person == 1)
        && follows_negation(slur->first, sentence))
        return aim_at(ROLE_INSULT_NEGATED);

    const struct term *verb = linking_verb(slur, sentence);
    struct aim aim =
        verb != NULL ? aim_by_verb(slur, verb, sentence) : aim_by_place(slur, sentence);

    if (is_pet(slur) && aim.evidence != F_TARGET_PREDICATE)
        return aim_at(ROLE_NONE);
    if (needs_proof(slur) && verb == NULL && aim.evidence != F_TARGET_VOCATIVE)
        return aim_at(ROLE_NONE);
    return is_borrowed(slur, aim, verb) ? aim_at(ROLE_INSULT_QUOTED) : aim;
}

static void count_slur(struct tally *tally, const struct slur *slur, struct aim aim)
{
    static const enum feature by_role[] = {
        [ROLE_INSULT_YOU] = F_TARGET_YOU,         [ROLE_INSULT_THIRD] = F_TARGET_THIRD,
        [ROLE_INSULT_GROUP] = F_TARGET_GROUP,     [ROLE_INSULT] = F_TARGET_UNCLEAR,
        [ROLE_INSULT_SELF] = F_TARGET_SELF,       [ROLE_INSULT_THING] = F_TARGET_THING,
        [ROLE_INSULT_NEGATED] = F_TARGET_NEGATED, [ROLE_INSULT_QUOTED] = F_TARGET_QUOTED};
    const struct term *noun = slur->person != NULL ? slur->person : slur->thing;
    const struct term *first = noun == slur->first - 1 ? noun : slur->first;
    const struct term *last = noun == slur->last + 1 ? noun : slur->last;

    tally_span(tally, by_role[aim.role], first, last);
    if (aim.evidence != NCODED_FEATURES)
        tally_span(tally, aim.evidence, first, last);
    /* A mention never changes the role: a reply has one whatever it says. */
    if (aim.role <= ROLE_INSULT
        && (first[-1].kind == TOKEN_MENTION || last[1].kind == TOKEN_MENTION))
        tally_span(tally, F_TARGET_MENTION, first, last);
    if (aim.role > ROLE_INSULT_GROUP)
        return;
    tally_span(tally, F_TARGET_OTHERS, first, last);
    if (first->morphology.gender == FEMININE
        || (last->morphology.gender == FEMININE && last - first < 2))
        tally_span(tally, F_TARGET_FEMININE, first, last);
    if (term_has(first, TRAIT(IDENTITY)) || term_has(last, TRAIT(IDENTITY)))
        tally_span(tally, F_TARGET_IDENTITY, first, last);
}

void find_targets(struct tally *tally, const struct sentence *sentence)
{
    if ((sentence->traits & (INSULTING | TRAIT(RUDE_INTENSIFIER))) == 0)
        return;
    for (struct term *term = sentence->first; term < sentence->end; term++) {
        if (!is_rude(term))
            continue;
        struct slur slur = gather_slur(term, sentence);

        if (slur.thing != NULL && is_said_of_reader(&slur, sentence))
            slur.thing = NULL;

        struct aim aim = aim_of(&slur, sentence);

        if (aim.role != ROLE_NONE)
            count_slur(tally, &slur, aim);
        for (; term <= slur.last; term++) {
            /* In "puta tarea" the word only adds force, and is no insult to women. */
            term->excused |= slur.thing != NULL && term_has(term, TRAIT(SWEAR));
            term->excused |= aim.role == ROLE_NONE && is_pet(&slur);
            term->role = aim.role;
        }
        term = slur.last;
    }
}
