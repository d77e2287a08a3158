/* What can be said of a Spanish word form. */
#ifndef COMMON_LANGUAGE_SPANISH_GRAMMAR_H
#define COMMON_LANGUAGE_SPANISH_GRAMMAR_H

#include "common/language/text/spelling.h"

/* Those of Universal Dependencies, and three for social media. */
enum word_class {
    CLASS_NOUN,
    CLASS_PROPN,
    CLASS_VERB,
    CLASS_AUX,
    CLASS_ADJ,
    CLASS_ADV,
    CLASS_DET,
    CLASS_PRON,
    CLASS_ADP,
    CLASS_CCONJ,
    CLASS_SCONJ,
    CLASS_INTJ,
    CLASS_NUM,
    CLASS_PUNCT,
    CLASS_SYM,
    CLASS_EMOJI,
    CLASS_MENTION,
    CLASS_LINK,
    CLASS_X,
    NCLASSES
};

/* Sets of classes are bit masks: CLASS(NOUN) | CLASS(ADJ). */
#define CLASS(name) (1U << CLASS_##name)
#define VERBS (CLASS(VERB) | CLASS(AUX))
#define NOMINALS (CLASS(NOUN) | CLASS(PROPN) | CLASS(ADJ))

enum gender { NO_GENDER, MASCULINE, FEMININE, NEUTER, COMMON_GENDER };
enum grammatical_number { NO_NUMBER, SINGULAR, PLURAL };
enum degree { PLAIN, DIMINUTIVE, AUGMENTATIVE, SUPERLATIVE };

/* Tense and mood together. Where a form allows several, the earlier is the likelier. */
enum tense {
    NO_TENSE,
    PARTICIPLE,
    INFINITIVE,
    GERUND,
    PRESENT,
    PRETERITE,
    IMPERFECT,
    FUTURE,
    CONDITIONAL,
    PRESENT_SUBJUNCTIVE,
    PAST_SUBJUNCTIVE,
    IMPERATIVE,
    FUTURE_SUBJUNCTIVE,
    NTENSES
};

/* Four bytes, stored as they are in the table of forms. */
struct morphology {
    unsigned class : 8;
    unsigned tense : 4;
    unsigned person : 2; /* 1 to 3, or 0; the owner, for a possessive */
    unsigned number : 2;
    unsigned gender : 3;
    unsigned degree : 2;
    unsigned clitics : 2;       /* pronouns attached to a verb */
    unsigned clitic_person : 2; /* of the first of them */
    unsigned vos : 1;
    unsigned rare : 1; /* not from the tagged dictionary, so partly guessed from its ending */
};

struct analysis {
    struct spelling form;
    struct spelling lemma;
    struct morphology morphology;
};

enum { MAX_ANALYSES = 24 };

/* The ways to read one word, likeliest first. Start with count = 0. */
struct analyses {
    size_t count;
    struct analysis items[MAX_ANALYSES];
};

/* Adds nothing once they are full. */
void analyses_add(struct analyses *analyses, struct span form, struct span lemma,
                  struct morphology morphology);

static inline bool has_class(struct morphology morphology, unsigned classes)
{
    return (classes >> morphology.class & 1) != 0;
}

static inline bool is_finite_verb(struct morphology morphology)
{
    return has_class(morphology, VERBS) && morphology.tense >= PRESENT;
}

/* Any word in the second person, or a verb with "te" attached. */
static inline bool is_about_you(struct morphology morphology)
{
    return (morphology.person == 2) | (morphology.clitic_person == 2);
}

static inline bool is_about_me(struct morphology morphology)
{
    return (morphology.person == 1) | (morphology.clitic_person == 1);
}

/* "He", "haya": with a participle, they speak of the past. */
static inline bool is_present_auxiliary(struct morphology verb, struct span lemma)
{
    return verb.class == CLASS_AUX && (verb.tense == PRESENT || verb.tense == PRESENT_SUBJUNCTIVE)
        && span_is(lemma, "haber");
}

/* Of the two past subjunctives, whether this is "comiese" rather than "comiera". */
static inline bool is_subjunctive_in_se(struct span form)
{
    return span_ends(form, "se") || span_ends(form, "ses") || span_ends(form, "sen")
        || span_ends(form, "semos") || span_ends(form, "seis");
}

/* Lower-case English names; empty where the category does not apply. */
extern const char *const GENDER_NAMES[], *const NUMBER_NAMES[], *const DEGREE_NAMES[];
extern const char *const TENSE_NAMES[], *const MOOD_NAMES[]; /* both by enum tense */

/* A name that can be copied as a block of fixed size. */
struct short_name {
    char text[31];
    uint8_t len;
};

#define SHORT_NAME(literal)                                                                        \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

extern const struct short_name CLASS_NAMES[]; /* "NOUN" */

#endif
