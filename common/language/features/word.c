/* The coded features of a word on its own. */
#include "common/language/features/profile.h"
#include "common/language/spanish/sound.h"

#define NONE NCODED_FEATURES

static void add(struct feature_set *set, enum feature feature)
{
    if (feature != NONE)
        set->items[set->count++] = feature;
}

static void add_if(struct feature_set *set, bool condition, enum feature feature)
{
    add(set, condition ? feature : NONE);
}

static void add_class(struct feature_set *set, struct morphology word)
{
    static const enum feature features[CLASS_PUNCT][2] = {
        [CLASS_NOUN] = {F_NOUN_COMMON, NONE},
        [CLASS_PROPN] = {F_NOUN_PROPER, NONE},
        [CLASS_VERB] = {F_VERB, F_VERB_MAIN},
        [CLASS_AUX] = {F_VERB, F_VERB_AUXILIARY},
        [CLASS_ADJ] = {F_ADJECTIVE, NONE},
        [CLASS_ADV] = {F_ADVERB, NONE},
        [CLASS_DET] = {F_DETERMINER, F_FUNCTION_WORD},
        [CLASS_PRON] = {F_PRONOUN, F_FUNCTION_WORD},
        [CLASS_ADP] = {F_PREPOSITION, F_FUNCTION_WORD},
        [CLASS_CCONJ] = {F_CONJUNCTION, F_FUNCTION_WORD},
        [CLASS_SCONJ] = {F_CONJUNCTION, F_FUNCTION_WORD},
        [CLASS_INTJ] = {NONE, NONE},
        [CLASS_NUM] = {F_NUMERAL, NONE},
    };

    add(set, features[word.class][0]);
    add(set, features[word.class][1]);
}

static void add_inflection(struct feature_set *set, struct morphology word)
{
    static const enum feature genders[] = {NONE, F_GENDER_MASCULINE, F_GENDER_FEMININE,
                                           F_PRONOUN_NEUTER, F_GENDER_COMMON};
    static const enum feature numbers[] = {NONE, F_NUMBER_SINGULAR, F_NUMBER_PLURAL};
    static const enum feature degrees[] = {NONE, F_DEGREE_DIMINUTIVE, F_DEGREE_AUGMENTATIVE,
                                           F_DEGREE_SUPERLATIVE};

    add(set, genders[word.gender]);
    add(set, numbers[word.number]);
    add(set, degrees[word.degree]);
    add_if(set, is_about_you(word), F_ABOUT_YOU);
    add_if(set, is_about_me(word),
           word.number == PLURAL && word.class != CLASS_DET ? F_ABOUT_US : F_ABOUT_ME);
}

static void add_verb(struct feature_set *set, struct morphology verb, struct span form,
                     struct span lemma, uint64_t traits)
{
    static const enum feature tenses[NTENSES][3] = {
        [NO_TENSE] = {NONE, NONE, NONE},
        [PARTICIPLE] = {F_PARTICIPLE, NONE, NONE},
        [INFINITIVE] = {F_INFINITIVE, NONE, NONE},
        [GERUND] = {F_GERUND, NONE, NONE},
        [PRESENT] = {F_INDICATIVE, F_INDICATIVE_PRESENT, F_TIME_PRESENT},
        [PRETERITE] = {F_INDICATIVE, F_INDICATIVE_PRETERITE, F_TIME_PAST},
        [IMPERFECT] = {F_INDICATIVE, F_INDICATIVE_IMPERFECT, F_TIME_PAST},
        [FUTURE] = {F_INDICATIVE, F_INDICATIVE_FUTURE, F_TIME_FUTURE},
        [CONDITIONAL] = {F_CONDITIONAL, NONE, NONE},
        [PRESENT_SUBJUNCTIVE] = {F_SUBJUNCTIVE, F_SUBJUNCTIVE_PRESENT, F_TIME_PRESENT},
        [PAST_SUBJUNCTIVE] = {F_SUBJUNCTIVE, NONE, F_TIME_PAST},
        [IMPERATIVE] = {F_IMPERATIVE, NONE, NONE},
        [FUTURE_SUBJUNCTIVE] = {F_SUBJUNCTIVE, NONE, F_TIME_FUTURE},
    };

    /* The time of "he" depends on the word after it, so count_verb_group adds that. */
    for (size_t i = 0; i < (is_present_auxiliary(verb, lemma) ? 1 : COUNT_OF(tenses[0])); i++)
        add(set, tenses[verb.tense][i]);
    if (verb.tense == PAST_SUBJUNCTIVE)
        add(set, is_subjunctive_in_se(form) ? F_SUBJUNCTIVE_PAST_SE : F_SUBJUNCTIVE_PAST_RA);
    if (verb.person != 0) {
        add(set, F_PERSON_FIRST + verb.person - 1);
        add(set, F_PERSON_FIRST_SINGULAR + 2 * (verb.person - 1) + (verb.number == PLURAL));
    }
    add_if(set, verb.class == CLASS_VERB && (traits & (TRAIT(COPULA) | TRAIT(INTRANSITIVE))) == 0,
           F_VERB_TRANSITIVE);
    add_if(set, (traits & TRAIT(IRREGULAR)) == 0, F_REGULAR_VERB);
    add_if(set, verb.person == 2 && verb.number == PLURAL, F_ADDRESS_VOSOTROS);
    add_if(set, verb.vos, F_VERB_VOS);
    add_if(set, verb.clitics > 0, F_PRONOUN_ENCLITIC);
    add_if(set, verb.clitics > 1, F_VERB_TWO_CLITICS);
}

static void add_personal_pronoun(struct feature_set *set, struct morphology pronoun,
                                 struct span lemma)
{
    bool plural = pronoun.number == PLURAL;

    add(set, F_PRONOUN_FIRST + pronoun.person - 1);
    add_if(set, pronoun.number != NO_NUMBER, plural ? F_PRONOUN_PLURAL : F_PRONOUN_SINGULAR);
    add_if(set, pronoun.gender == MASCULINE, F_PRONOUN_MASCULINE);
    add_if(set, pronoun.gender == FEMININE, F_PRONOUN_FEMININE);
    if (span_is(lemma, "usted"))
        add(set, plural ? F_ADDRESS_USTEDES : F_ADDRESS_USTED);
    else if (pronoun.person == 2 && !span_is(lemma, "vos"))
        add(set, plural ? F_ADDRESS_VOSOTROS : F_ADDRESS_TU);
    add_if(set, span_is(lemma, "yo"), F_SUBJECT_YO);
    add_if(set, span_is(lemma, "nosotros"), F_SUBJECT_NOSOTROS);
    add_if(set, span_is(lemma, "él") && plural, F_SUBJECT_ELLOS);
}

static void add_entity(struct feature_set *set, uint64_t traits)
{
    add(set,
        (traits & PERSONAL_NAME) != 0             ? F_ENTITY_PERSON
            : (traits & TRAIT(PLACE)) != 0        ? F_ENTITY_PLACE
            : (traits & TRAIT(ORGANISATION)) != 0 ? F_ENTITY_ORGANISATION
                                                  : F_ENTITY_OTHER);
}

static void add_misspellings(struct feature_set *set, unsigned quirks, uint64_t traits)
{
    const unsigned typos =
        QUIRK_CONFUSIONS | QUIRK_ACCENT | QUIRK_JOINED | QUIRK_UNKNOWN | QUIRK_SLIP;

    add_if(set, (quirks & typos) != 0 || (traits & TRAIT(MISTAKE)) != 0, F_MISSPELLING);
    add_if(set, quirks & QUIRK_ACCENT, F_MISSPELLING_ACCENT);
    add_if(set, quirks & QUIRK_JOINED, F_MISSPELLING_JOINED);
    add_if(set, quirks & QUIRK_UNKNOWN, F_MISSPELLING_UNKNOWN);
    for (unsigned bit = 0; (QUIRK_CONFUSIONS >> bit) != 0; bit++)
        add_if(set, quirks >> bit & 1, F_MISSPELLING_B_V + bit);
}

/* For a listed mistake, such as "bamos = vamos", which was never examined by sound. */
static unsigned confusions_in(struct span typed, struct span right)
{
    struct spelling heard = sound_of(typed), meant = sound_of(right);

    return span_equal(spelling_span(&heard), spelling_span(&meant))
        ? confusions_between(typed, right)
        : 0;
}

static void add_spelling(struct feature_set *set, const struct word *word,
                         const struct reading *reading, uint64_t traits)
{
    unsigned quirks = word->quirks;
    bool is_name = reading->morphology.class == CLASS_PROPN;
    bool rude = (quirks & QUIRK_RUDE) != 0;

    /* The tagger may have read "esta" as "está". */
    if (reading->form_len > word->readings[0].form_len)
        quirks |= QUIRK_ACCENT;
    if ((traits & TRAIT(MISTAKE)) != 0)
        quirks |= confusions_in(word_spelling(word), reading_form(word, reading));
    if (!is_name)
        add_misspellings(set, quirks, traits);
    add_if(set,
           (quirks & (QUIRK_SLANG | QUIRK_RESPELLED)) != 0 && !is_name
               && (traits & (TRAIT(MISTAKE) | TRAIT(FOREIGN))) == 0,
           F_SLANG);
    add_if(set, reading->morphology.rare && (quirks & ~QUIRK_RUDE) == 0, F_RARE_WORD);
    add_if(set, quirks & QUIRK_SCRIPT, F_OTHER_SCRIPT);
    add_if(set, quirks & QUIRK_STRETCHED, F_LENGTHENING);
    add_if(set, quirks & QUIRK_SIGNS, F_DISGUISE_SIGNS);
    add_if(set, quirks & QUIRK_MASKS, F_DISGUISE_MASKS);
    add_if(set, quirks & QUIRK_VOWELS, F_DISGUISE_VOWELS);
    add_if(set, rude && (quirks & (QUIRK_CONFUSIONS | QUIRK_RESPELLED)) != 0, F_DISGUISE_SOUND);
    add_if(set, rude && (quirks & QUIRK_STRETCHED) != 0, F_DISGUISE_LENGTHENING);
}

/* The figures of "16/09/2020", if there are three, parted by slashes or hyphens. */
static bool read_date(struct span text, unsigned parts[3])
{
    size_t count = 0, digits = 0;

    for (size_t i = 0; i < text.len; i++) {
        if (text.data[i] >= '0' && text.data[i] <= '9' && ++digits <= 4)
            parts[count] = 10 * parts[count] + (unsigned)(text.data[i] - '0');
        else if ((text.data[i] == '/' || text.data[i] == '-') && ++count < 3)
            digits = 0;
        else
            return false;
    }
    return count == 2;
}

static void add_figure(struct feature_set *set, struct span figure)
{
    unsigned parts[3] = {0};

    add_if(set, figure.len >= 4 && figure.len <= 5 && figure.data[figure.len - 3] == ':',
           F_TIME_OF_DAY);
    if (!read_date(figure, parts))
        return;
    if (parts[1] <= 12)
        add(set, parts[0] > 31 ? F_DATE_YEAR_FIRST : F_DATE_DAY_FIRST);
    else
        add_if(set, parts[0] <= 12 && parts[1] <= 31, F_DATE_MONTH_FIRST);
}

void add_word_features(struct feature_set *set, const struct word *word,
                       const struct reading *reading, uint64_t traits)
{
    enum { LONG_WORD = 6, LONGEST_COUNTED = F_WORD_LENGTH_15 - F_WORD_LENGTH_01 + 1 };
    static const enum feature kinds[] = {[TOKEN_WORD] = NONE,
                                         [TOKEN_HASHTAG] = F_HASHTAGS,
                                         [TOKEN_NUMBER] = NONE,
                                         [TOKEN_MENTION] = F_MENTIONS,
                                         [TOKEN_LINK] = F_LINKS,
                                         [TOKEN_EMOJI] = F_EMOJI,
                                         [TOKEN_EMOTICON] = F_EMOTICONS,
                                         [TOKEN_PUNCTUATION] = NONE,
                                         [TOKEN_SYMBOL] = NONE};
    struct morphology morphology = reading->morphology;

    add(set, kinds[word->kind]);
    if (word->kind > TOKEN_NUMBER)
        return;
    add_class(set, morphology);
    add_inflection(set, morphology);
    add_spelling(set, word, reading, traits);
    add(set,
        F_WORD_LENGTH_01 - 1 + (word->letters < LONGEST_COUNTED ? word->letters : LONGEST_COUNTED));
    add_if(set, word->letters >= LONG_WORD, F_WORD_LENGTH_LONG);
    add_if(set, morphology.class == CLASS_DET && morphology.person == 2, F_ADDRESS_POSSESSIVE);
    if (has_class(morphology, VERBS))
        add_verb(set, morphology, reading_form(word, reading), reading_lemma(word, reading),
                 traits);
    else if (morphology.class == CLASS_PRON && morphology.person != 0)
        add_personal_pronoun(set, morphology, reading_lemma(word, reading));
    else if (morphology.class == CLASS_PROPN
             || (morphology.rare && (traits & TRAIT(ORGANISATION)) != 0))
        add_entity(set, traits);
    else if (word->kind == TOKEN_NUMBER)
        add_figure(set, word_spelling(word));
}
