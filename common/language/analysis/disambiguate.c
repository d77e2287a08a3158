/* The tagger picks a word's class; a few rules then pick among the readings of a verb, which
 * the newspaper text that the tagger learnt from could not teach: it has almost no commands. */
#include "common/language/analysis/parse.h"

/* Shouting says nothing about whether a word is a name. */
static bool looks_like_name(const struct term *term)
{
    return term->typing.opens_with_capital
        && (term->typing.has_small_letters || (term->quirks & QUIRK_UNKNOWN) != 0)
        && (term->quirks & (QUIRK_RUDE | QUIRK_LAUGHTER | QUIRK_RESPELLED)) == 0;
}

static bool is_first_word(const struct term *term)
{
    return term->opens_sentence || term[-1].kind == TOKEN_MENTION
        || (term[-1].opens_sentence && !term_is_word(term - 1));
}

/* Newspapers have no mentions, links or emoji, so the tagger takes them for the text's edge. */
static const struct word_clues *clues_of(const struct term *term)
{
    static const struct word_clues edge;

    return term->kind >= TOKEN_MENTION && term->kind <= TOKEN_EMOTICON ? &edge : &term->word->clues;
}

unsigned describe_to_tagger(const struct term *term, struct tagger_context *context)
{
    bool capital = looks_like_name(term);

    *context = (struct tagger_context){
        .previous = clues_of(term - 1),
        .word = &term->word->clues,
        .next = clues_of(term + 1),
        .class_before = term[-1].morphology.class,
        .class_two_before = term->opens_sentence ? CLASS_PUNCT : term[-2].morphology.class,
        .capital = capital,
        .opens_sentence = is_first_word(term),
        .next_capital = looks_like_name(term + 1),
    };
    if (context->class_before > CLASS_PUNCT)
        context->class_before = CLASS_PUNCT;
    return term->word->classes | capital * CLASS(PROPN);
}

static bool is_spelt(const struct term *term, const char *word)
{
    return span_is(reading_form(term->word, term->word->readings), word);
}

static bool opens_clause(const struct term *term)
{
    return term->opens_sentence || !term_is_word(term - 1)
        || term_is(term - 1, CLASS(INTJ) | CLASS(CCONJ)) || (term[-1].quirks & QUIRK_RUDE) != 0
        || is_spelt(term - 1, "ya") || is_spelt(term - 1, "mejor");
}

static bool refers_to_you(const struct term *term)
{
    struct morphology first = term->word->readings[0].morphology;

    return first.person == 2 && has_class(first, CLASS(DET) | CLASS(PRON));
}

/* "Ven aquí", "ve a dormir" and "sal de ahí" have nothing to do with seeing or with salt. */
static bool sends_somewhere(const struct term *term)
{
    const struct term *next = term + 1;

    if (term->word->spelling_len > 3 || (term->word->text[0] != 'v' && term->word->text[0] != 's')
        || !opens_clause(term))
        return false;
    if (is_spelt(term, "sal"))
        return is_spelt(next, "de") || is_spelt(next, "del") || is_spelt(next, "a")
            || is_spelt(next, "ya");
    if (is_spelt(term, "ve"))
        return is_spelt(next, "a") || is_spelt(next, "al") || is_spelt(next, "por")
            || is_spelt(next, "y");
    return is_spelt(term, "ven")
        && (is_spelt(next, "conmigo") || is_spelt(next, ",") || is_spelt(next, "!")
            || has_class(next->word->readings[0].morphology,
                         CLASS(ADP) | CLASS(ADV) | CLASS(CCONJ)));
}

/* "Come" alone says what someone does; before "tu", "te" or "por favor" it is a command. */
static bool is_in_command(const struct term *term)
{
    return opens_clause(term)
        && (refers_to_you(term + 1) || (term_is_word(term + 1) && refers_to_you(term + 2))
            || (is_spelt(term, "deja") && is_spelt(term + 1, "de"))
            || (is_spelt(term + 1, "por") && is_spelt(term + 2, "favor")));
}

static int merit_as_verb(const struct term *term, const struct reading *reading)
{
    struct morphology verb = reading->morphology;

    if (verb.tense == IMPERATIVE && verb.person == 2 && sends_somewhere(term))
        return span_is(reading_lemma(term->word, reading), "ver") ? 0 : 4;
    if (verb.tense == IMPERATIVE)
        return verb.person == 2
            ? (is_in_command(term) ? 2 : 0)
            : (verb.person == 3 && opens_clause(term)
               && term->word->readings[0].morphology.tense == PRESENT_SUBJUNCTIVE);
    if (span_is(reading_lemma(term->word, reading), "ir")
        && (is_spelt(term + 1, "a") || is_spelt(term + 1, "al")))
        return 3;
    if (verb.person == 1 && verb.number == SINGULAR)
        return is_spelt(term - 1, "yo") || (!term->opens_sentence && is_spelt(term - 2, "yo"));
    return 0;
}

static struct reading *choose_verb(const struct term *term, struct reading *first)
{
    const struct reading *end = term->word->readings + term->word->nreadings;
    struct reading *best = first;
    int best_merit =
        first + 1 < end && has_class(first[1].morphology, VERBS) ? merit_as_verb(term, first) : 0;

    for (struct reading *other = first + 1; other < end; other++) {
        int merit = has_class(other->morphology, VERBS) ? merit_as_verb(term, other) : 0;

        if (merit > best_merit) {
            best = other;
            best_merit = merit;
        }
    }
    return best;
}

static struct reading *choose_reading(const struct term *term, unsigned classes)
{
    struct reading *reading = term->word->readings;
    const struct reading *end = reading + term->word->nreadings;

    classes |= (classes & VERBS) != 0 ? VERBS : 0;
    while (reading < end && !has_class(reading->morphology, classes))
        reading++;
    if (reading == end)
        return term->word->readings;
    return is_finite_verb(reading->morphology) ? choose_verb(term, reading) : reading;
}

static bool may_be(const struct term *term, unsigned classes)
{
    return (term->word->classes & classes) != 0;
}

/* Posts capitalise freely, and lack the full stop before "Hola" or "Quiero". */
static bool cannot_be_name(const struct term *term)
{
    struct morphology first = term->word->readings[0].morphology;

    return !first.rare && !has_class(first, CLASS(NOUN) | CLASS(PROPN))
        && (!may_be(term, CLASS(NOUN) | CLASS(VERB) | CLASS(NUM))
            || (is_first_word(term) && !looks_like_name(term + 1)));
}

/* Me, te, se, le, nos, les, los and las; the subject pronouns are longer or end otherwise. */
static bool is_object_pronoun(const struct term *term)
{
    struct span pronoun = word_spelling(term->word);

    return term_is(term, CLASS(PRON)) && term->morphology.person != 0 && pronoun.len <= 3
        && (span_ends(pronoun, "e") || span_ends(pronoun, "s"));
}

/* A noun that only an accent would make of a verb needs a place to stand in: "el anden" and "numero
 * de cuenta" have one, but "anden con cuidado" is right as it is. */
static bool lacks_place_for_noun(const struct term *term)
{
    const struct reading *noun = choose_reading(term, CLASS(NOUN));

    return noun->form_len > term->word->readings[0].form_len && opens_clause(term)
        && term_is_word(term + 1) && !is_spelt(term + 1, "de") && !is_spelt(term + 1, "del")
        && !may_be(term + 1, NOMINALS | CLASS(NUM));
}

/* "Pinche viejo": after a rude adjective that has no noun yet, the next word is the noun. */
static bool follows_lone_epithet(const struct term *term)
{
    return (term[-1].quirks & QUIRK_RUDE) != 0 && term_is(term - 1, CLASS(ADJ))
        && !term->opens_sentence && !term_is(term - 2, NOMINALS | VERBS | CLASS(ADV));
}

/* Cases that are common in posts and absent from newspapers. */
static unsigned narrow_for_posts(const struct term *term, unsigned allowed)
{
    struct morphology first = term->word->readings[0].morphology;
    struct morphology next = term[1].word->readings[0].morphology;

    if ((allowed & CLASS(PROPN)) != 0 && cannot_be_name(term))
        allowed &= ~CLASS(PROPN);
    if ((allowed & CLASS(PRON)) != 0 && term[1].opens_sentence)
        allowed &= ~CLASS(DET);
    if ((allowed & CLASS(NOUN)) != 0 && (allowed & CLASS(ADJ)) != 0 && follows_lone_epithet(term)
        && (term->quirks & QUIRK_RUDE) == 0)
        allowed &= ~CLASS(ADJ);
    if ((allowed & CLASS(VERB)) == 0 || allowed == CLASS(VERB))
        return allowed;
    if (sends_somewhere(term) || (first.class == CLASS_VERB && lacks_place_for_noun(term)))
        return CLASS(VERB);
    if (term_is(term - 1, CLASS(AUX)) && span_is(term_lemma(term - 1), "haber")
        && choose_reading(term, VERBS)->morphology.tense == PARTICIPLE)
        return CLASS(VERB);
    if (is_object_pronoun(term - 1) && (allowed & CLASS(AUX)) == 0 && !may_be(term, CLASS(PRON)))
        return CLASS(VERB);
    /* "Chinga tu madre", "cierra tu cuenta". */
    if (next.class == CLASS_DET && next.person == 2 && has_class(first, NOMINALS)
        && opens_clause(term))
        return CLASS(VERB);
    /* "Estas bien loco": without its accent, but no "estas" could go with what follows. */
    if (first.class == CLASS_DET && term->word->spelling_len >= 4
        && span_starts(word_spelling(term->word), "esta"))
        return may_be(term + 1, NOMINALS | CLASS(NUM) | CLASS(DET)) && !may_be(term + 1, CLASS(ADV))
                && next.gender != MASCULINE && next.number == first.number
            ? allowed
            : CLASS(VERB);
    /* "Pinches" is a verb only in "no te pinches". */
    if ((term->quirks & QUIRK_RUDE) != 0 && has_class(first, NOMINALS)
        && !term_is(term - 1, CLASS(PRON) | CLASS(AUX)))
        return allowed & ~CLASS(VERB);
    return allowed;
}

void disambiguate(const struct tagger *tagger, struct parse *post)
{
    for (struct term *term = post->terms; term < post->terms + post->count; term++) {
        unsigned classes = term->word->classes;

        if ((classes & (classes - 1)) != 0 || term->typing.opens_with_capital) {
            struct tagger_context context;
            unsigned allowed = narrow_for_posts(term, describe_to_tagger(term, &context));

            classes = 1U << tagger_choose(tagger, &context, allowed);
        }
        term->reading = choose_reading(term, classes);
        term->morphology = term->reading->morphology;
        __builtin_prefetch(term->reading->profile);
    }
}
