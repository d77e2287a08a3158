/* The readings are tried from the most literal to the boldest, and the first that works is kept.
 * Each as_ function returns whether it found one. */
#include "common/language/analysis/recognise.h"

#include "common/language/spanish/inflect.h"
#include "common/language/spanish/sound.h"

struct spelling singular_of(struct span form, struct morphology morphology)
{
    bool declines = has_class(morphology, NOMINALS) || morphology.tense == PARTICIPLE;

    return spelling_reended(form, declines && morphology.number == PLURAL && span_ends(form, "s"),
                            "");
}

static bool is_rude_word(const struct lexicon *lexicon, const struct spelling *word)
{
    uint32_t symbol = lexicon_symbol(lexicon, spelling_span(word));

    return symbol != NO_SYMBOL && lexicon->symbols[symbol].rudeness >= RUDE_ENTRY;
}

bool reads_as_rude(const struct lexicon *lexicon, const struct analyses *analyses)
{
    const struct analysis *first = &analyses->items[0];
    struct spelling singular = singular_of(spelling_span(&first->form), first->morphology);

    return is_rude_word(lexicon, &first->lemma)
        || (!span_equal(spelling_span(&singular), spelling_span(&first->lemma))
            && is_rude_word(lexicon, &singular));
}

void add_guessed_analysis(struct span word, struct analyses *analyses)
{
    analyses_add(analyses, word, word, guess_from_ending(word, word));
}

void find_known(const void *context, struct span plain, struct analyses *found)
{
    const struct resolver *resolver = context;
    size_t kept = 0;

    dictionary_find(resolver->dictionary, plain, found);
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i].morphology.class != CLASS_PROPN
            && is_accenting_of(spelling_span(&found->items[i].form), plain))
            found->items[kept++] = found->items[i];
    found->count = kept;

    uint32_t symbol = kept == 0 ? lexicon_symbol_unaccented(resolver->lexicon, plain) : NO_SYMBOL;

    if (symbol != NO_SYMBOL && resolver->lexicon->symbols[symbol].respelling == NO_SYMBOL)
        add_guessed_analysis(names_get(&resolver->lexicon->words, symbol), found);
}

bool is_in_a_list(const void *context, struct span word)
{
    const struct resolver *resolver = context;

    return lexicon_symbol(resolver->lexicon, word) != NO_SYMBOL;
}

/* A word under examination, with what the dictionary has that sounds like it. */
struct candidate {
    struct span word;
    struct spelling plain;
    bool is_listed;
    struct analyses alike;
    struct word_finder known;
};

static bool is_exactly(const struct candidate *candidate, const struct analysis *analysis)
{
    return span_equal(spelling_span(&analysis->form), candidate->word);
}

static bool differs_by_accents(const struct candidate *candidate, const struct analysis *analysis)
{
    return !is_exactly(candidate, analysis)
        && is_accenting_of(spelling_span(&analysis->form), spelling_span(&candidate->plain));
}

bool has_sure_analysis(const struct analyses *analyses)
{
    for (size_t i = 0; i < analyses->count; i++)
        if (is_sure(analyses->items[i].morphology))
            return true;
    return false;
}

static void keep(struct analyses *out, const struct analysis *analysis)
{
    if (out->count < MAX_ANALYSES)
        out->items[out->count++] = *analysis;
}

/* "estas" may be "estás" typed in haste: the tagger gets the classes that only an accent adds. */
static void add_accented_twins(const struct candidate *candidate, struct analyses *out)
{
    /* Offered "té" for "te" the tagger takes it far too often. */
    unsigned classes = CLASS(PROPN) | (out->items[0].morphology.class == CLASS_PRON) * CLASS(NOUN);

    for (size_t i = 0; i < out->count; i++)
        classes |= has_class(out->items[i].morphology, VERBS)
            ? VERBS
            : 1U << out->items[i].morphology.class;
    for (size_t i = 0; candidate->plain.len == candidate->word.len && i < candidate->alike.count;
         i++) {
        const struct analysis *twin = &candidate->alike.items[i];

        /* Nor is "noticias" ever meant for the verb "noticías". */
        bool is_far_fetched = out->items[0].morphology.class == CLASS_NOUN
            && twin->morphology.tense == PRESENT && out->items[0].form.len > 5;

        if (!has_class(twin->morphology, classes) && !twin->morphology.rare && !is_far_fetched
            && differs_by_accents(candidate, twin))
            keep(out, twin);
    }
}

/* Hunspell lists "dámelo" whole, like a noun. It has "chaira", a cobbler's knife, which in a
 * post is the feminine of the insult "chairo". Its words in -ito are mostly plain diminutives,
 * unlike those in -illo. */
static void improve_guess(const struct resolver *resolver, const struct candidate *candidate,
                          struct analyses *out)
{
    struct analyses derived;

    derived.count = 0;
    if (candidate->plain.len < candidate->word.len || out->items[0].morphology.class != CLASS_PROPN)
        analyse_as_verb(candidate->word, &candidate->known, &derived);
    if (derived.count > 0 && derived.items[0].morphology.clitics > 0
        && (candidate->plain.len < candidate->word.len
            || derived.items[0].morphology.tense == INFINITIVE)) {
        out->items[0] = derived.items[0];
        return;
    }
    derived.count = 0;
    analyse_as_nominal(candidate->word, &candidate->known, &derived);
    if (derived.count == 0)
        return;
    bool is_diminutive = derived.items[0].morphology.degree == DIMINUTIVE
        && !derived.items[0].morphology.rare && !candidate->is_listed
        && out->items[0].morphology.class != CLASS_PROPN
        && memmem(candidate->word.data, candidate->word.len, "ill", 3) == NULL;

    if (is_diminutive || is_rude_word(resolver->lexicon, &derived.items[0].lemma)) {
        keep(out, &out->items[0]);
        out->items[0] = derived.items[0];
    }
}

/* Hunspell has "tenés" as a form of "tener", and does not say which. */
static void prefer_vos(const struct candidate *candidate, struct analyses *out)
{
    struct analyses vos;

    vos.count = 0;
    analyse_as_vos(candidate->word, &candidate->known, &vos);
    if (vos.count > 0)
        out->items[0] = vos.items[0];
}

static bool as_written(const struct resolver *resolver, const struct candidate *candidate,
                       struct resolution *result)
{
    struct analyses *out = &result->analyses;
    bool has_sure_twin = false;

    for (size_t i = 0; i < candidate->alike.count; i++) {
        const struct analysis *analysis = &candidate->alike.items[i];

        if (is_exactly(candidate, analysis))
            keep(out, analysis);
        else
            has_sure_twin |=
                is_sure(analysis->morphology) && differs_by_accents(candidate, analysis);
    }
    if (out->count == 0)
        return false;
    if (has_sure_analysis(out)) {
        add_accented_twins(candidate, out);
        return true;
    }
    /* "ojala" is far likelier a slip for "ojalá" than a form of "ojalar". */
    if (has_sure_twin && !candidate->is_listed) {
        out->count = 0;
        return false;
    }
    if (has_class(out->items[0].morphology, VERBS))
        prefer_vos(candidate, out);
    else if (out->items[0].morphology.class != CLASS_PROPN || !candidate->is_listed)
        improve_guess(resolver, candidate, out); /* but Oaxaca is not a female "oaxaco" */
    return true;
}

static bool as_laughter(struct span word, struct resolution *result)
{
    if (!is_laughter(word))
        return false;
    analyses_add(&result->analyses, word, SPAN("jaja"), (struct morphology){.class = CLASS_INTJ});
    result->quirks |= QUIRK_LAUGHTER;
    return true;
}

static bool as_inflected(const struct candidate *candidate, struct resolution *result)
{
    struct analyses *out = &result->analyses;

    analyse_as_verb(candidate->word, &candidate->known, out);
    if (out->count == 0 || out->items[0].morphology.clitics == 0)
        analyse_as_nominal(candidate->word, &candidate->known, out);
    if (out->count > 0 && out->items[0].morphology.rare)
        result->quirks |= QUIRK_SLANG;
    return out->count > 0;
}

static bool as_listed(const struct candidate *candidate, struct resolution *result)
{
    if (!candidate->is_listed)
        return false;
    if (!as_inflected(candidate, result)) {
        add_guessed_analysis(candidate->word, &result->analyses);
        result->quirks |= QUIRK_SLANG;
    }
    return true;
}

static bool as_vos(const struct candidate *candidate, struct resolution *result)
{
    analyse_as_vos(candidate->word, &candidate->known, &result->analyses);
    return result->analyses.count > 0;
}

/* A listed word is likelier than a form that the dictionary only guesses at: "maria" is "María"
 * before it is "mariá". */
static bool as_listed_with_accents(const struct resolver *resolver,
                                   const struct candidate *candidate, struct resolution *result)
{
    uint32_t symbol =
        lexicon_symbol_unaccented(resolver->lexicon, spelling_span(&candidate->plain));

    if (symbol == NO_SYMBOL)
        return false;
    struct candidate accented = *candidate;

    accented.is_listed = true;
    accented.word = names_get(&resolver->lexicon->words, symbol);
    result->analyses.count = 0;
    return as_written(resolver, &accented, result) || as_listed(&accented, result);
}

static bool as_misaccented(const struct resolver *resolver, const struct candidate *candidate,
                           struct resolution *result)
{
    struct analyses *out = &result->analyses;

    for (size_t i = 0; i < candidate->alike.count; i++)
        if (differs_by_accents(candidate, &candidate->alike.items[i]))
            keep(out, &candidate->alike.items[i]);
    if (!has_sure_analysis(out) && !as_listed_with_accents(resolver, candidate, result)
        && (out->count == 0 || (candidate->word.len <= 3 && out->items[0].morphology.rare))) {
        out->count = 0;
        return false;
    }
    result->quirks |= QUIRK_ACCENT;
    return true;
}

bool recognise_word(const struct resolver *resolver, struct span word, struct resolution *result)
{
    const struct lexicon *lexicon = resolver->lexicon;
    uint32_t symbol = lexicon_symbol(lexicon, word);
    struct candidate candidate;

    if (symbol != NO_SYMBOL && lexicon->symbols[symbol].respelling != NO_SYMBOL) {
        word = names_get(&lexicon->words, lexicon->symbols[symbol].respelling);
        result->quirks |= QUIRK_RESPELLED;
    }
    candidate.word = word;
    candidate.is_listed = symbol != NO_SYMBOL;
    candidate.plain = unaccented(word);
    candidate.known = (struct word_finder){is_in_a_list, find_known, resolver};
    dictionary_find(resolver->dictionary, word, &candidate.alike);
    return as_written(resolver, &candidate, result) || as_laughter(word, result)
        || as_listed(&candidate, result) || as_vos(&candidate, result)
        || as_misaccented(resolver, &candidate, result) || as_inflected(&candidate, result);
}

static bool is_guarded(const struct lexicon *lexicon, const struct spelling *word)
{
    uint32_t symbol = lexicon_symbol(lexicon, spelling_span(word));

    return symbol != NO_SYMBOL && lexicon->symbols[symbol].is_guarded;
}

bool reads_as_loaded(const struct lexicon *lexicon, const struct analyses *analyses)
{
    const struct analysis *first = &analyses->items[0];

    return reads_as_rude(lexicon, analyses) || is_rude_word(lexicon, &first->form)
        || is_guarded(lexicon, &first->form) || is_guarded(lexicon, &first->lemma);
}

bool is_loaded_word(const struct resolver *resolver, const struct disguises *disguises,
                    struct span plain)
{
    struct resolution found;

    found.quirks = found.analyses.count = 0;
    return is_loaded_form(disguises, plain) && recognise_word(resolver, plain, &found)
        && reads_as_loaded(resolver->lexicon, &found.analyses);
}
