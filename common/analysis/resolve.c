/* The readings are tried from the most literal to the boldest, and the first that works is kept.
 * Each as_ function returns whether it found one. */
#include "common/analysis/resolve.h"

#include "common/spanish/inflect.h"
#include "common/spanish/sound.h"

static const struct disguises *disguises_of(struct resolver *resolver)
{
    if (resolver->disguises == NULL)
        resolver->disguises = disguises_new(resolver->lexicon);
    return resolver->disguises;
}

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

static bool is_rude(const struct lexicon *lexicon, const struct analyses *analyses)
{
    const struct analysis *first = &analyses->items[0];
    struct spelling singular = singular_of(spelling_span(&first->form), first->morphology);

    return is_rude_word(lexicon, &first->lemma)
        || (!span_equal(spelling_span(&singular), spelling_span(&first->lemma))
            && is_rude_word(lexicon, &singular));
}

static void add_guess(struct span word, struct analyses *analyses)
{
    analyses_add(analyses, word, word, guess_from_ending(word, word));
}

/* The inflector's view of what is known: the dictionary's common words, or else the lists. */
static void find_base(const void *context, struct span plain, struct analyses *found)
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
        add_guess(names_get(&resolver->lexicon->words, symbol), found);
}

static bool is_listed(const void *context, struct span word)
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

static bool is_sure(struct morphology morphology)
{
    return !morphology.rare && morphology.class != CLASS_PROPN;
}

static bool any_sure(const struct analyses *analyses)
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
    /* Offered "té" for "te", the tagger takes it far too often. */
    unsigned classes = CLASS(PROPN) | (out->items[0].morphology.class == CLASS_PRON) * CLASS(NOUN);

    for (size_t i = 0; i < out->count; i++)
        classes |= has_class(out->items[i].morphology, VERBS)
            ? VERBS
            : 1U << out->items[i].morphology.class;
    for (size_t i = 0; candidate->plain.len == candidate->word.len && i < candidate->alike.count;
         i++) {
        const struct analysis *twin = &candidate->alike.items[i];

        if (!has_class(twin->morphology, classes) && !twin->morphology.rare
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
    if (any_sure(out)) {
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
        add_guess(candidate->word, &result->analyses);
        result->quirks |= QUIRK_SLANG;
    }
    return true;
}

static bool as_vos(const struct candidate *candidate, struct resolution *result)
{
    analyse_as_vos(candidate->word, &candidate->known, &result->analyses);
    return result->analyses.count > 0;
}

static bool as_misaccented(const struct resolver *resolver, const struct candidate *candidate,
                           struct resolution *result)
{
    struct analyses *out = &result->analyses;

    for (size_t i = 0; i < candidate->alike.count; i++)
        if (differs_by_accents(candidate, &candidate->alike.items[i]))
            keep(out, &candidate->alike.items[i]);
    if (out->count == 0) {
        uint32_t symbol =
            lexicon_symbol_unaccented(resolver->lexicon, spelling_span(&candidate->plain));

        if (symbol == NO_SYMBOL)
            return false;
        struct candidate accented = *candidate;

        accented.is_listed = true;
        accented.word = names_get(&resolver->lexicon->words, symbol);
        as_listed(&accented, result);
    }
    result->quirks |= QUIRK_ACCENT;
    return true;
}

/* As a word that is spelt well, accents aside. */
static bool as_known(const struct resolver *resolver, struct span word, struct resolution *result)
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
    candidate.known = (struct word_finder){is_listed, find_base, resolver};
    dictionary_find(resolver->dictionary, word, &candidate.alike);
    return as_written(resolver, &candidate, result) || as_laughter(word, result)
        || as_listed(&candidate, result) || as_vos(&candidate, result)
        || as_misaccented(resolver, &candidate, result) || as_inflected(&candidate, result);
}

/* With every run of a letter cut to one, or to two for the letters in `doubled`. */
static struct spelling squeezed(struct span word, const char *doubled)
{
    struct spelling result = {.len = 0};
    struct spelling plain = unaccented(word);

    for (size_t i = 0, run = 0; i < plain.len; i++) {
        char letter = plain.text[i];

        run = i > 0 && letter == plain.text[i - 1] && letter >= 'a' && letter <= 'z' ? run + 1 : 0;
        if (run == 0 || (run == 1 && strchr(doubled, letter) != NULL))
            result.text[result.len++] = letter;
    }
    return result;
}

static bool as_stretched(const struct resolver *resolver, struct span word,
                         struct resolution *result)
{
    static const char *const doubled[] = {"rlce", "rl", "r", ""};
    size_t tried = unaccented(word).len;

    if (squeezed(word, "").len == tried)
        return false;
    for (size_t i = 0; i < COUNT_OF(doubled); i++) {
        struct spelling shorter = squeezed(word, doubled[i]);

        if (shorter.len < tried && as_known(resolver, spelling_span(&shorter), result)) {
            /* The accents were lost in squeezing, not in typing. */
            result->quirks = (result->quirks & ~QUIRK_ACCENT) | QUIRK_STRETCHED;
            return true;
        }
        tried = shorter.len;
    }
    return false;
}

static bool as_undone(struct resolver *resolver, struct span word,
                      bool (*undo)(const struct disguises *, struct span, struct spelling *),
                      unsigned quirk, struct resolution *result)
{
    struct spelling meant;

    if (!undo(disguises_of(resolver), word, &meant)
        || !as_known(resolver, spelling_span(&meant), result))
        return false;
    /* A guessed form of a rude word may belong to an innocent one. */
    if (quirk == QUIRK_VOWELS && result->analyses.items[0].morphology.rare
        && !is_listed(resolver, spelling_span(&meant))
        && !is_rude(resolver->lexicon, &result->analyses)) {
        result->analyses.count = 0;
        return false;
    }
    result->quirks = quirk != 0 ? quirk : confusions_between(word, spelling_span(&meant));
    return true;
}

static bool is_figure(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* "ps4", "4to" and "sub15" are codes; in "pr0fe" and "m4dr3" the figures stand among letters. */
static bool looks_like_code(struct span word)
{
    size_t groups = 0;

    for (size_t i = 0; i < word.len; i++)
        groups += is_figure(word.data[i]) && (i == 0 || !is_figure(word.data[i - 1]));
    return word.len < 4
        || (groups == 1 && (is_figure(word.data[0]) || is_figure(word.data[word.len - 1])));
}

static bool as_signs(struct resolver *resolver, struct span word, struct resolution *result)
{
    bool inclusive = span_ends(word, "@") || span_ends(word, "@s"); /* "amig@s" */
    struct spelling letters;

    for (unsigned reading = 0; reading < SIGN_READINGS && read_signs(word, reading, &letters);
         reading++) {
        struct span read = spelling_span(&letters);
        bool exact = as_known(resolver, read, result);

        if (!exact
            && (word.len <= 4
                || (!as_stretched(resolver, read, result)
                    && !as_undone(resolver, read, undo_respelling, 0, result))))
            continue;
        bool rude = is_rude(resolver->lexicon, &result->analyses) && word.len > 3;

        result->quirks = inclusive && !rude ? QUIRK_SLANG : QUIRK_SIGNS;
        if (rude || (exact && (inclusive || !looks_like_code(word))))
            return true;
        result->quirks = 0;
        result->analyses.count = 0;
    }
    return false;
}

static struct spelling letters_of(struct span word)
{
    struct spelling letters = {.len = 0};

    for (size_t i = 0; i < word.len; i++)
        if ((unsigned char)word.data[i] >= '0' && word.data[i] != '@')
            letters.text[letters.len++] = word.data[i];
    return letters;
}

/* "p*u*t*a": the masks hide nothing, and only keep the letters apart. */
static bool as_interleaved(struct resolver *resolver, struct span word, struct resolution *result)
{
    struct spelling letters = letters_of(word);

    if (letters.len == word.len || !as_known(resolver, spelling_span(&letters), result))
        return false;
    if (is_rude(resolver->lexicon, &result->analyses))
        result->quirks = QUIRK_MASKS;
    return true;
}

static bool as_sounding_alike(const struct resolver *resolver, struct span word,
                              struct resolution *result)
{
    struct analyses alike;

    dictionary_find(resolver->dictionary, word, &alike);
    for (size_t i = 0; i < alike.count; i++) {
        struct span right = spelling_span(&alike.items[i].form);

        if (is_sure(alike.items[i].morphology) && as_known(resolver, right, result)) {
            result->quirks = confusions_between(word, right);
            return true;
        }
    }
    return false;
}

/* "aveces", "porfavor": a small word run into the next. */
static bool is_joined(const struct resolver *resolver, struct span word)
{
    static const char *const openers[] = {"a", "de", "en", "por", "que", "te", "me", "no", "sobre"};
    struct analyses found;

    for (size_t i = 0; i < COUNT_OF(openers); i++) {
        if (word.data[0] != openers[i][0] || !span_starts(word, openers[i])
            || word.len < strlen(openers[i]) + 4)
            continue;
        struct spelling rest = unaccented(span_after(word, strlen(openers[i])));

        find_base(resolver, spelling_span(&rest), &found);
        if (any_sure(&found))
            return true;
    }
    return false;
}

static bool has_signs(struct span word)
{
    for (size_t i = 0; i < word.len; i++)
        if ((unsigned char)word.data[i] < 'a')
            return true;
    return false;
}

/* A star after a whole word marks a correction, and masks nothing: "mal*". */
static bool as_corrected(const struct resolver *resolver, struct span word,
                         struct resolution *result)
{
    struct analyses found;
    struct spelling plain = unaccented((struct span){word.data, word.len - 1});

    if (!span_ends(word, "*"))
        return false;
    find_base(resolver, spelling_span(&plain), &found);
    return any_sure(&found) && as_known(resolver, (struct span){word.data, word.len - 1}, result);
}

static bool as_disguised(struct resolver *resolver, struct span word, struct resolution *result)
{
    if (has_signs(word))
        return as_signs(resolver, word, result) || as_corrected(resolver, word, result)
            || as_undone(resolver, word, undo_masks, QUIRK_MASKS, result)
            || as_interleaved(resolver, word, result);
    return (word.len > 3
            && (as_undone(resolver, word, undo_respelling, 0, result)
                || as_sounding_alike(resolver, word, result)))
        || as_undone(resolver, word, undo_dropped_vowels, QUIRK_VOWELS, result);
}

static bool as_skeleton(struct resolver *resolver, struct span word, bool literally,
                        struct resolution *result)
{
    struct analyses found;

    if (literally || word.len < 3 || !is_unpronounceable(word) || is_listed(resolver, word))
        return false;
    find_base(resolver, word, &found);
    /* The dictionary's words without a vowel, such as "pts", are abbreviations. */
    return (found.count == 0
            || (!is_plain_vowel(word.data[0]) && !is_plain_vowel(word.data[word.len - 1])
                && word.data[word.len - 1] != 'y'))
        && !is_laughter(word)
        && as_undone(resolver, word, undo_dropped_vowels, QUIRK_VOWELS, result);
}

static void as_unknown(const struct resolver *resolver, struct span word, struct resolution *result)
{
    bool latin = (unsigned char)word.data[0] <= 0xC3;

    add_guess(word, &result->analyses);
    if (!latin)
        result->quirks = QUIRK_SCRIPT;
    else if (!has_signs(word))
        result->quirks = is_joined(resolver, word) ? QUIRK_JOINED : QUIRK_UNKNOWN;
}

void resolve_word(struct resolver *resolver, struct span word, bool literally,
                  struct resolution *resolution)
{
    resolution->quirks = 0;
    resolution->analyses.count = 0;
    /* Unpronounceable words come first, or "mmr" would pass for a stretched "Mr". */
    if (!as_skeleton(resolver, word, literally, resolution) && !as_known(resolver, word, resolution)
        && !as_stretched(resolver, word, resolution)
        && (literally || !as_disguised(resolver, word, resolution)))
        as_unknown(resolver, word, resolution);
    if (is_rude(resolver->lexicon, &resolution->analyses))
        resolution->quirks |= QUIRK_RUDE;
}

enum familiarity resolver_glance(struct resolver *resolver, struct span word)
{
    struct spelling letters, meant;
    struct analyses found;

    if (!read_signs(word, 0, &letters))
        letters = unaccented(word);
    if (undo_respelling(disguises_of(resolver), spelling_span(&letters), &meant))
        return RUDE_WORD;
    find_base(resolver, spelling_span(&letters), &found);
    return found.count > 0 && !has_signs(word) ? FAMILIAR : UNFAMILIAR;
}
