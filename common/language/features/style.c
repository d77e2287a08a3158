/* How a post is written: its sizes and ratios, capitals, verb groups and social marks. */
#include "common/base/utf8.h"
#include "common/language/features/context.h"
#include "common/language/text/unicode.h"

static enum feature compound_tense(const struct term *haber)
{
    switch (haber->morphology.tense) {
    case PRESENT:
        return F_COMPOUND_PRESENT_PERFECT;
    case IMPERFECT:
        return F_COMPOUND_PLUPERFECT;
    case FUTURE:
        return F_COMPOUND_FUTURE_PERFECT;
    case CONDITIONAL:
        return F_COMPOUND_CONDITIONAL_PERFECT;
    case PRESENT_SUBJUNCTIVE:
        return F_COMPOUND_PERFECT_SUBJUNCTIVE;
    case PAST_SUBJUNCTIVE:
        return is_subjunctive_in_se(term_form(haber)) ? F_COMPOUND_HUBIESE : F_COMPOUND_HUBIERA;
    default:
        return NCODED_FEATURES;
    }
}

static void count_auxiliary(struct tally *tally, const struct term *haber)
{
    if (haber[1].morphology.tense == PARTICIPLE) {
        tally_span(tally, F_TIME_PAST, haber, haber + 1);
        return;
    }
    tally_term(tally, F_TIME_PRESENT, haber);
    tally_term(tally,
               haber->morphology.tense == PRESENT ? F_INDICATIVE_PRESENT : F_SUBJUNCTIVE_PRESENT,
               haber);
}

/* In "espero que no vengas" and "ojalá no vengas", something else calls for the subjunctive. */
static bool opens_main_clause(const struct term *negation)
{
    const struct term *before = negation - 1;

    if (negation->opens_sentence)
        return true;
    before -= !before->opens_sentence
        && (lemma_is(before, "tú") || lemma_is(before, "ya") || lemma_is(before, "y"));
    return !term_is(before, CLASS(SCONJ)) && !term_has(before, TRAIT(THAT))
        && !lemma_is(before, "ojalá") && !span_starts(term_lemma(before), "quizá")
        && !lemma_is(before, "esperar");
}

static void count_verb_group(struct tally *tally, const struct term *verb)
{
    const struct term *before = verb - 1;

    if (is_present_auxiliary(verb->morphology, term_lemma(verb)))
        count_auxiliary(tally, verb);
    if (verb->morphology.tense == PARTICIPLE && lemma_is(before, "haber")) {
        tally_span(tally, F_COMPOUND, before, verb);
        if (compound_tense(before) != NCODED_FEATURES)
            tally_span(tally, compound_tense(before), before, verb);
    } else if (verb->morphology.tense == PARTICIPLE && lemma_is(before, "ser")) {
        tally_span(tally, F_PASSIVE, before, verb);
    }
    if (term_is(before, CLASS(PRON))) {
        if (lemma_is(before, "se"))
            tally_span(tally, F_VERB_WITH_SE, before, verb);
        before--;
    }
    if (verb->morphology.tense == PRESENT_SUBJUNCTIVE && verb->morphology.person == 2
        && lemma_is(before, "no") && opens_main_clause(before))
        tally_span(tally, F_VERB_NEGATIVE_COMMAND, before, verb);
}

static void count_disguise(struct tally *tally, const struct term *term)
{
    if ((term->quirks & QUIRK_SPACED) != 0)
        tally_term(tally, F_DISGUISE_SPACING, term);
    if ((term->quirks & QUIRK_LOOK_ALIKES) != 0)
        tally_term(tally, F_DISGUISE_LOOK_ALIKES, term);
    if ((term->quirks & QUIRK_INVISIBLES) != 0)
        tally_term(tally, F_DISGUISE_INVISIBLES, term);
    if ((term->quirks & QUIRK_CUT) != 0
        && ((term[-1].quirks & QUIRK_CUT) == 0 || span_end(term[-1].typed) != term->typed.data)) {
        tally_term(tally, F_MISSPELLING, term);
        tally_term(tally, F_MISSPELLING_JOINED, term);
    }
    if ((term->quirks & QUIRK_RUDE) != 0)
        tally_term(tally, F_DISGUISE, term);
}

static void count_word(struct tally *tally, const struct parse *post, const struct term *term,
                       struct sums *sums)
{
    const unsigned disguises = QUIRK_CONFUSIONS | QUIRK_STRETCHED | QUIRK_SIGNS | QUIRK_MASKS
        | QUIRK_VOWELS | QUIRK_RESPELLED | QUIRK_SPACED | QUIRK_LOOK_ALIKES | QUIRK_INVISIBLES
        | QUIRK_SLIP | QUIRK_CUT;
    bool foreign = term_has(term, TRAIT(FOREIGN)) | ((term->quirks & QUIRK_SCRIPT) != 0);
    bool unknown = (term->quirks & (QUIRK_UNKNOWN | QUIRK_JOINED | QUIRK_CONFUSIONS)) != 0;
    bool tells_language = (term->kind == TOKEN_WORD) & !term_is(term, CLASS(PROPN) | CLASS(INTJ));

    sums->words++;
    sums->distinct += term->word->last_post != post->serial;
    term->word->last_post = post->serial;
    sums->letters += term->word->letters;
    sums->syllables += term->word->syllables;
    sums->foreign += foreign;
    sums->unknown += unknown & tells_language;
    sums->spanish += !foreign & !unknown & tells_language & ((term->quirks & QUIRK_SLANG) == 0);
    if (term->typing.capitals > 0) {
        sums->capitals += term->typing.capitals;
        if (!term->typing.has_small_letters && term->typing.capitals > 1)
            tally_term(tally, F_CASE_UPPER, term);
        else if (term->typing.opens_with_capital)
            tally_term(tally, F_CASE_TITLE, term);
    }
    if (term->word == term[-1].word)
        tally_span(tally, F_REPEATED_WORD, term - 1, term);
    if ((term->quirks & disguises) != 0)
        count_disguise(tally, term);
    if (term_is(term, VERBS))
        count_verb_group(tally, term);
}

static void count_emoji(struct tally *tally, const struct term *term)
{
    struct rune first = utf8_decode(term->typed.data, span_end(term->typed));

    if (term->word == term[-1].word)
        tally_term(tally, F_EMOJI_REPEATED, term);
    if (is_regional_indicator(first.code))
        tally_term(tally, F_EMOJI_FLAGS, term);
    else if (first.len < term->typed.len
             && is_skin_tone(utf8_decode(term->typed.data + first.len, span_end(term->typed)).code))
        tally_term(tally, F_EMOJI_SKIN_TONES, term);
}

/* The name in "@MariaLopez" or "@juan_23" ends where the small letters do. */
static void count_reply(struct tally *tally, const struct lexicon *lexicon,
                        const struct term *mention)
{
    struct spelling name = {.text = {(char)(mention->typed.data[1] | 0x20)}, .len = 1};

    for (size_t i = 2;
         i < mention->typed.len && mention->typed.data[i] >= 'a' && name.len < SPELLING_MAX; i++)
        name.text[name.len++] = mention->typed.data[i];
    uint32_t symbol = lexicon_symbol_unaccented(lexicon, spelling_span(&name));
    uint64_t traits = lexicon_traits(lexicon, symbol)
        | (term_is(mention + 1, CLASS(PROPN)) ? mention[1].traits : 0);

    if ((traits & (TRAIT(MALE_NAME) | TRAIT(FEMALE_NAME))) != 0)
        tally_term(tally, (traits & TRAIT(FEMALE_NAME)) != 0 ? F_REPLY_TO_WOMAN : F_REPLY_TO_MAN,
                   mention);
}

VECTORISED static void add_characters(struct sums *sums, struct span text)
{
    uint32_t characters = 0, spaces = 0, breaks = 0;

    for (size_t at = 0; at < text.len; at += sizeof(byte_vector)) {
        byte_vector bytes = byte_vector_load(text.data + at);
        uint64_t within = text.len - at < sizeof bytes ? (1U << (text.len - at)) - 1 : UINT16_MAX;

        characters += __builtin_popcountll(byte_vector_bits(bytes >= (signed char)0xC0) & within);
        spaces += __builtin_popcountll(byte_vector_bits(bytes == ' ') & within);
        breaks += __builtin_popcountll(byte_vector_bits(bytes == '\n') & within);
    }
    sums->characters += characters;
    sums->spaces += spaces;
    sums->breaks += breaks;
}

/* Mentions and links are left out, each with a space, since their length is not the author's. */
static void count_characters(struct tally *tally, const struct sums *sums)
{
    size_t addresses = sums->classes[CLASS_MENTION] + sums->classes[CLASS_LINK];
    size_t their_spaces = addresses < sums->spaces ? addresses : sums->spaces;

    tally->totals[PER_CHARACTER] = sums->characters - sums->address_characters - their_spaces;
    tally_add(tally, F_CHARACTERS, tally->totals[PER_CHARACTER]);
    tally_add(tally, F_SPACES, sums->spaces - their_spaces);
    if (sums->breaks > 0)
        tally_add(tally, F_LINE_BREAKS, sums->breaks);
}

static void set_ratio(struct tally *tally, enum feature feature, size_t above, size_t below)
{
    tally_set_value(tally, feature, (double)above / (double)below);
}

static void count_ratios(struct tally *tally, const struct sums *sums)
{
    const size_t *of = sums->classes;
    size_t nouns = of[CLASS_NOUN] + of[CLASS_PROPN], verbs = of[CLASS_VERB] + of[CLASS_AUX];
    size_t modifiers = of[CLASS_ADJ] + of[CLASS_ADV];
    size_t function_words =
        of[CLASS_DET] + of[CLASS_PRON] + of[CLASS_ADP] + of[CLASS_CCONJ] + of[CLASS_SCONJ];
    double word_length = (double)sums->syllables / (double)sums->words;
    double sentence_length = (double)sums->words / (double)tally->totals[PER_SENTENCE];

    set_ratio(tally, F_RATIO_NOUNS_TO_VERBS, nouns, verbs + 1);
    set_ratio(tally, F_RATIO_MODIFIERS_TO_NOUNS, modifiers, nouns + 1);
    set_ratio(tally, F_RATIO_FUNCTION_TO_CONTENT, function_words, nouns + verbs + modifiers + 1);
    set_ratio(tally, F_RATIO_PRONOUNS_TO_NOUNS, of[CLASS_PRON], nouns + 1);
    set_ratio(tally, F_RICHNESS, sums->distinct, sums->words);
    set_ratio(tally, F_WORD_LENGTH_MEAN, sums->letters, sums->words);
    tally_set_value(tally, F_SYLLABLES_PER_WORD, word_length);
    tally_set_value(tally, F_WORDS_PER_SENTENCE, sentence_length);
    tally_set_value(tally, F_READABILITY_HUERTA, 206.84 - 60 * word_length - 102 / sentence_length);
    tally_set_value(tally, F_READABILITY_INFLESZ, 206.835 - 62.3 * word_length - sentence_length);
}

/* Unknown words may be typos and one foreign word a loan, so it takes several of them. */
static bool seems_foreign(const struct sums *sums)
{
    return (sums->foreign > (sums->spanish > 0) || sums->unknown >= 4)
        && 2 * sums->foreign + sums->unknown > sums->spanish;
}

void count_style(struct tally *tally, struct sums *running, const struct lexicon *lexicon,
                 const struct parse *post)
{
    const struct word *last_opener = NULL;
    bool awaits_opener = false;
    struct sums sums = *running; /* a copy can stay in registers */

    for (const struct term *term = post->terms; term < post->terms + post->count; term++) {
        sums.classes[term->morphology.class]++;
        awaits_opener |= term->opens_sentence;
        if (term_is(term, CLASS(MENTION) | CLASS(LINK)))
            sums.address_characters += utf8_length(term->typed);
        if (term_is_word(term)) {
            count_word(tally, post, term, &sums);
            if (awaits_opener && term->word == last_opener)
                tally_term(tally, F_OPENING_REPEATED, term);
            last_opener = awaits_opener ? term->word : last_opener;
            awaits_opener = sums.is_closed = false;
        } else if (term->kind == TOKEN_EMOJI) {
            count_emoji(tally, term);
        } else if (term->kind == TOKEN_MENTION && sums.words > 0) {
            tally_term(tally, F_MENTIONS_INSIDE, term);
        } else if (term->kind == TOKEN_MENTION) {
            count_reply(tally, lexicon, term);
        } else {
            sums.is_closed |= term_ends_sentence(term);
        }
    }
    *running = sums;
    add_characters(running, post->text);
}

void finish_style(struct tally *tally, const struct sums *sums)
{
    count_characters(tally, sums);
    tally->totals[PER_WORD] = sums->words;
    tally->totals[PER_SENTENCE] = sums->sentences;
    tally_add(tally, F_SENTENCES, sums->sentences);
    if (sums->words == 0)
        return;
    tally_add(tally, F_WORDS, sums->words);
    tally_add(tally, F_SYLLABLES, sums->syllables);
    tally_add(tally, F_CASE_CAPITALS, sums->capitals);
    tally_add(tally, F_NO_FINAL_MARK, !sums->is_closed);
    if (seems_foreign(sums))
        tally_set_value(tally, F_NOT_SPANISH, 1);
    count_ratios(tally, sums);
}
