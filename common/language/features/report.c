/* Abuse that the writer only mentions. Victims and those who defend them use the very words of the
 * abuser:
 *
 *     me gritó "lárgate, zorra"      no le digas puta a nadie      decir que son una plaga es
 * racista
 *
 * This finds the stretches that are put in someone else's mouth. Whoever gives a role then decides
 * whether the words there are borrowed, since "dicen que ese idiota ganó" is the writer's own. */
#include "common/language/features/context.h"

enum { FEWEST_OWN_WORDS = 2, LONGEST_OBJECT = 4, LONGEST_QUOTATION = 60 };

static bool is_quotation_mark(const struct term *term)
{
    enum feature mark = term_mark(term);

    return mark == F_OPENING_QUOTE || mark == F_CLOSING_QUOTE || mark == F_STRAIGHT_QUOTE
        || mark == F_APOSTROPHE;
}

/* An apostrophe inside a word, as in "pa'l", neither opens nor closes. */
static bool opens_quotation(const struct term *mark)
{
    return is_quotation_mark(mark) && term_mark(mark) != F_CLOSING_QUOTE
        && !(term_is_word(mark - 1) && span_end(mark[-1].typed) == mark->typed.data);
}

static size_t count_words(const struct term *first, const struct term *end)
{
    size_t count = 0;

    for (; first < end; first++)
        count += term_is_word(first);
    return count;
}

/* In `eres un "idiota"` the marks only stress the writer's own word. */
static bool is_stressed(const struct term *mark)
{
    return term_is(mark - 1, CLASS(DET))
        || term_has(mark - 1, TRAIT(COPULA) | TRAIT(INTENSIFIER) | TRAIT(RUDE_INTENSIFIER));
}

/* A post that is all in quotation marks was quoted by a spreadsheet, or says what it quotes. */
static void mark_quotations(struct parse *post)
{
    struct term *end = post->terms + post->count;
    size_t nwords = count_words(post->terms, end);

    for (struct term *open = post->terms; open < end; open++) {
        if (!opens_quotation(open))
            continue;
        struct term *close = open + 1;

        while (close < end && close - open < LONGEST_QUOTATION && !is_quotation_mark(close))
            close++;
        if (!is_quotation_mark(close))
            continue;
        if (!is_stressed(open) && nwords - count_words(open, close) >= FEWEST_OWN_WORDS)
            for (struct term *term = open; term < close; term++)
                term->voice = VOICE_QUOTED;
        open = close;
    }
}

/* The verb that gives a group its person: "deberías" in "no deberías llamarlas". */
static const struct term *head_of(const struct term *verb, const struct sentence *sentence)
{
    for (const struct term *term = verb; term >= sentence->first && verb - term <= 3
         && (term_is(term, VERBS | CLASS(ADP)) || term_has(term, TRAIT(THAT)));
         term--)
        if (is_finite_verb(term->morphology))
            return term;
    return verb;
}

/* "Te digo que..." and "dile que..." say the thing as surely as saying it outright. */
static bool is_someone_elses(const struct term *verb, const struct sentence *sentence)
{
    const struct term *head = head_of(verb, sentence);
    struct morphology is = head->morphology;

    if (follows_negation(head, sentence))
        return true;
    if (head == verb && is.tense == IMPERATIVE)
        return false;
    /* "Déjame decir", "hay que decirte". */
    return is.person != 1 && (head == verb || is.clitic_person != 1)
        && verb->morphology.clitic_person != 2;
}

/* "Me dijo te odio", "siempre me grita cállate"; but "si me llama te mato" reports nothing. */
static bool was_said_to_writer(const struct term *verb, const struct sentence *sentence)
{
    const struct term *head = head_of(verb, sentence);
    struct morphology is = head->morphology;
    bool follows_me =
        head > sentence->first && is_clitic(head - 1) && head[-1].morphology.person == 1;

    if (is.person != 3 || (!follows_me && verb->morphology.clitic_person != 1))
        return false;
    return is.tense == PRETERITE || is.tense == IMPERFECT
        || (is.tense == PRESENT && follows_me && !term_is(head - 2, CLASS(SCONJ) | CLASS(PRON))
            && !term_has(head - 2, TRAIT(CONDITION) | TRAIT(NEGATION)));
}

/* To the end of the clause. What was said to the writer may have commas in it. */
static void mark_clause(struct term *term, const struct sentence *sentence, enum voice voice)
{
    size_t verbs = 0;

    for (; term < sentence->end && term->voice == VOICE_OWN && !term_is(term, CLASS(CCONJ));
         term++) {
        verbs = term_has(term, TRAIT(THAT)) ? 0 : verbs + is_finite_verb(term->morphology);
        if (voice == VOICE_REPORTED && (term->kind == TOKEN_PUNCTUATION || verbs > 1))
            break;
        term->voice = voice;
    }
}

/* "Llamar putas a las mujeres", "le dijo a mi hermana gorda": but not "qué dices idiota". */
static void mark_name_given(struct term *verb, const struct sentence *sentence)
{
    const struct term *head = head_of(verb, sentence);
    bool has_object = verb->morphology.clitics > 0 || !is_finite_verb(verb->morphology)
        || (is_clitic(head - 1) && head[-1].morphology.person != 2
            && !term_has(head - 2, TRAIT(WHAT) | TRAIT(THAT)));
    struct term *name = verb + 1;

    if (term_is(name, CLASS(ADP))) {
        has_object = true;
        while (name < sentence->end && name - verb <= LONGEST_OBJECT && !term_has(name, INSULTING)
               && term_is(name, CLASS(ADP) | CLASS(DET) | CLASS(PRON) | NOMINALS))
            name++;
    }
    struct term *after = name;

    while (after < sentence->end && term_has(after, INSULTING | TRAIT(RUDE_INTENSIFIER))
           && after->voice == VOICE_OWN)
        after++;
    for (; name < after && (has_object || term_is(after, CLASS(ADP))); name++)
        name->voice = VOICE_REPORTED;
}

static void mark_speech(struct term *verb, const struct sentence *sentence)
{
    struct term *next = verb + 1;

    if (term_has(verb, TRAIT(HOSTILE)) || !is_someone_elses(verb, sentence))
        return;
    if (term_mark(next) == F_COLON
        || (term_has(verb, TRAIT(CALLING)) && was_said_to_writer(verb, sentence)))
        mark_clause(next, sentence, VOICE_QUOTED);
    else if (term_has(next, TRAIT(THAT)))
        mark_clause(next, sentence, VOICE_REPORTED);
    else if (term_has(verb, TRAIT(CALLING)))
        mark_name_given(verb, sentence);
}

void find_reports(struct parse *post, const struct sentence *sentence)
{
    if (!post->knows_quotations)
        mark_quotations(post);
    post->knows_quotations = true;
    for (struct term *term = sentence->first; term < sentence->end; term++) {
        if (term_has(term, TRAIT(FRAME)) && !term_has(term + 1, TRAIT(FRAME)))
            mark_clause(term + 1 + (term_mark(term + 1) == F_COLON), sentence, VOICE_REPORTED);
        else if (term_has(term, TRAIT(SAYING) | TRAIT(CALLING)) && term_is(term, VERBS))
            mark_speech(term, sentence);
    }
}

/* "Paga o no te salvas" and "si no te mato" deny nothing, and an order cannot be denied. */
static bool is_denied_act(const struct term *first, const struct sentence *sentence)
{
    const struct term *negation = first - 1;

    if (term_has(first, TRAIT(COMMAND) | TRAIT(DISMISSAL) | TRAIT(NEGATION)))
        return false;
    /* "No te quiero matar", "nunca diría que merecen morir", "nadie merece morir". */
    while (negation > sentence->first && first - negation < 3
           && (is_clitic(negation) || term_has(negation, TRAIT(THAT) | TRAIT(OPINION))))
        negation--;
    return negation >= sentence->first && term_has(negation, TRAIT(NEGATION) | TRAIT(NOBODY))
        && (negation == sentence->first || !term_has(negation - 1, TRAIT(CONDITION)));
}

void disown_hostility(struct tally *tally, const struct sentence *sentence)
{
    for (struct term *first = sentence->first, *end; first < sentence->end; first = end) {
        end = first + 1;
        if (!term_has(first, TRAIT(HOSTILE)))
            continue;
        while (end < sentence->end && term_has(end, TRAIT(HOSTILE)) && end->voice == first->voice)
            end++;
        /* One word, such as "escoria", is an insult too, and its target has been decided. */
        bool is_insult = term_has(end - 1, TRAIT(INSULT)) && end - first == 1;
        bool is_denied =
            first->role == ROLE_INSULT_NEGATED || (!is_insult && is_denied_act(first, sentence));

        if (!is_denied
            && (is_insult ? first->role != ROLE_INSULT_QUOTED : first->voice == VOICE_OWN))
            continue;
        tally_span(tally, is_denied ? F_HOSTILITY_NEGATED : F_HOSTILITY_QUOTED, first, end - 1);
        for (struct term *term = first; term < end; term++)
            term->role = is_denied ? ROLE_HOSTILE_NEGATED : ROLE_HOSTILE_QUOTED;
    }
}
