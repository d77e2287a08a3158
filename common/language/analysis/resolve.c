/* Repairs, for words that are not spelt well. They are tried from the mildest to the boldest;
 * each as_ function returns whether its repair gave a known word. */
#include "common/language/analysis/recognise.h"
#include "common/language/analysis/segment.h"
#include "common/language/spanish/sound.h"

static const struct disguises *disguises_of(struct resolver *resolver)
{
    if (resolver->disguises == NULL)
        resolver->disguises = disguises_new(resolver->lexicon);
    return resolver->disguises;
}

/* Takes back a repair. Returns false. */
static bool forget(struct resolution *result)
{
    result->quirks = 0;
    result->analyses.count = 0;
    return false;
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

static bool has_tripled_letter(struct span word)
{
    struct spelling plain = unaccented(word);

    for (size_t i = 2; i < plain.len; i++)
        if (plain.text[i] == plain.text[i - 1] && plain.text[i] == plain.text[i - 2])
            return true;
    return false;
}

static bool doubles_last_letter(struct span word)
{
    return word.len > 2 && word.data[word.len - 1] == word.data[word.len - 2];
}

/* A letter that is only doubled is as likely English or a name ("teen", "Depp"), unless it is the
 * last one ("amoo") or the word is long. */
static bool is_plainly_stretched(const struct resolver *resolver, struct span word,
                                 const struct analyses *found)
{
    return has_tripled_letter(word) || reads_as_rude(resolver->lexicon, found)
        || (has_sure_analysis(found) && (doubles_last_letter(word) || word.len > 5));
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

        if (shorter.len < tried && recognise_word(resolver, spelling_span(&shorter), result)) {
            if (!is_plainly_stretched(resolver, word, &result->analyses))
                return forget(result);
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
        || !recognise_word(resolver, spelling_span(&meant), result))
        return false;
    /* A guessed form of a rude word may belong to an innocent one. */
    if ((quirk == QUIRK_VOWELS || quirk == QUIRK_SLIP) && result->analyses.items[0].morphology.rare
        && !is_in_a_list(resolver, spelling_span(&meant))
        && !reads_as_rude(resolver->lexicon, &result->analyses))
        return forget(result);
    result->quirks = quirk != 0 ? quirk : confusions_between(word, spelling_span(&meant));
    return true;
}

/* "ps4", "4to" and "sub15" are codes; in "pr0fe" and "m4dr3" the figures stand among letters. */
static bool looks_like_code(struct span word)
{
    size_t groups = 0;

    for (size_t i = 0; i < word.len; i++)
        groups += is_ascii_digit(word.data[i]) && (i == 0 || !is_ascii_digit(word.data[i - 1]));
    return word.len < 4
        || (groups == 1
            && (is_ascii_digit(word.data[0]) || is_ascii_digit(word.data[word.len - 1])));
}

static bool as_signs(struct resolver *resolver, struct span word, struct resolution *result)
{
    struct spelling letters;

    for (unsigned reading = 0; reading < SIGN_READINGS && read_signs(word, reading, &letters);
         reading++) {
        struct span read = spelling_span(&letters);
        bool exact = recognise_word(resolver, read, result);

        if (!exact
            && (word.len <= 4
                || (!as_stretched(resolver, read, result)
                    && !as_undone(resolver, read, undo_respelling, 0, result))))
            continue;
        bool is_loaded = reads_as_loaded(resolver->lexicon, &result->analyses) && word.len > 3;

        result->quirks = QUIRK_SIGNS;
        if (is_loaded || (exact && !looks_like_code(word)))
            return true;
        forget(result);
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

    if (letters.len == 0 || letters.len == word.len
        || !recognise_word(resolver, spelling_span(&letters), result))
        return false;
    if (reads_as_rude(resolver->lexicon, &result->analyses))
        result->quirks = QUIRK_MASKS;
    return true;
}

/* "Phone" and "Agatha" are no slips for "pone" and "ágata". */
static bool has_foreign_h(struct span word)
{
    for (size_t i = 1; i < word.len; i++)
        if (word.data[i] == 'h' && strchr("gkprtw", word.data[i - 1]) != NULL)
            return true;
    return false;
}

static bool as_sounding_alike(const struct resolver *resolver, struct span word,
                              struct resolution *result)
{
    struct analyses alike;

    if (has_foreign_h(word))
        return false;
    dictionary_find(resolver->dictionary, word, &alike);
    for (size_t i = 0; i < alike.count; i++) {
        struct span right = spelling_span(&alike.items[i].form);

        if (is_sure(alike.items[i].morphology) && recognise_word(resolver, right, result)) {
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

        find_known(resolver, spelling_span(&rest), &found);
        if (has_sure_analysis(&found))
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
    find_known(resolver, spelling_span(&plain), &found);
    return has_sure_analysis(&found)
        && recognise_word(resolver, (struct span){word.data, word.len - 1}, result);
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
        || as_undone(resolver, word, undo_dropped_vowels, QUIRK_VOWELS, result)
        || as_undone(resolver, word, undo_slip, QUIRK_SLIP, result);
}

static bool as_skeleton(struct resolver *resolver, struct span word, bool literally,
                        struct resolution *result)
{
    struct analyses found;

    if (literally || word.len < 3 || !is_unpronounceable(word) || is_in_a_list(resolver, word))
        return false;
    find_known(resolver, word, &found);
    /* The dictionary's words without a vowel, such as "pts", are abbreviations. */
    return (found.count == 0
            || (!is_plain_vowel(word.data[0]) && !is_plain_vowel(word.data[word.len - 1])
                && word.data[word.len - 1] != 'y'))
        && !is_laughter(word)
        && as_undone(resolver, word, undo_dropped_vowels, QUIRK_VOWELS, result);
}

/* "Amig@s", "todxs" and "amigues" are the masculine word, but of either gender. */
static bool as_inclusive(const struct resolver *resolver, struct span word,
                         struct resolution *result)
{
    size_t ending = 1 + span_ends(word, "s");
    char vowel = word.len > ending ? word.data[word.len - ending] : 0;
    struct span stem = {word.data, word.len - ending};
    const struct lexicon *lexicon = resolver->lexicon;

    if (vowel != '@' && (vowel != 'x' || word.len < 3)
        && (vowel != 'e'
            || (lexicon_traits(lexicon, lexicon_symbol(lexicon, word)) & TRAIT(INCLUSIVE)) == 0))
        return false;
    struct spelling masculine = span_ends(stem, "qu")
        ? spelling_reended(stem, 2, "c")
        : spelling_reended(stem, vowel == 'e' && span_ends(stem, "gu"), "");
    struct analyses *out = &result->analyses;

    spelling_append(&masculine, ending == 2 ? SPAN("os") : SPAN("o"));
    if ((vowel == 'x' && ending == 1 && word.len < 5)
        || !recognise_word(resolver, spelling_span(&masculine), result))
        return false;
    /* The sign in "put@" is a disguise. */
    if (out->items[0].morphology.gender != MASCULINE
        || (reads_as_rude(lexicon, out) ? vowel == '@' : !has_sure_analysis(out)))
        return forget(result);
    for (size_t i = 0; i < out->count; i++) {
        out->items[i].form = spelling_from(word);
        if (out->items[i].morphology.gender == MASCULINE)
            out->items[i].morphology.gender = COMMON_GENDER;
    }
    result->quirks = QUIRK_INCLUSIVE;
    return true;
}

/* Gives up a far-fetched reading if the word is a slip for a loaded one. */
static void prefer_slip(struct resolver *resolver, struct span word, struct resolution *result)
{
    struct resolution slip;

    if (reads_as_rude(resolver->lexicon, &result->analyses))
        return;
    forget(&slip);
    if (as_undone(resolver, word, undo_slip, QUIRK_SLIP, &slip)) {
        result->quirks = slip.quirks;
        result->analyses = slip.analyses;
    }
}

static void as_unknown(struct resolver *resolver, struct span word, bool literally,
                       struct resolution *result)
{
    bool latin = (unsigned char)word.data[0] <= 0xC3;

    add_guessed_analysis(count_digits(word) < PRIVATE_DIGITS ? word : SPAN("<code>"),
                         &result->analyses);
    if (!latin)
        result->quirks = QUIRK_SCRIPT;
    else if (!has_signs(word))
        result->quirks = is_joined(resolver, word) ? QUIRK_JOINED : QUIRK_UNKNOWN;
    if (latin && !literally)
        result->cuts = find_cuts(resolver, disguises_of(resolver), word);
}

static unsigned hints_of(struct resolver *resolver, struct span word,
                         const struct resolution *result)
{
    enum { LONGEST_FRAGMENT = 9 };
    const struct lexicon *lexicon = resolver->lexicon;
    bool is_common = (result->quirks & QUIRK_RUDE) != 0
        || ((result->quirks & ~QUIRK_ACCENT) == 0 && has_sure_analysis(&result->analyses)
            && (word.len > 1 || is_plain_vowel(word.data[0]) || word.data[0] == 'y'));
    unsigned hints = result->cuts != 0 ? HINT_RUN_TOGETHER : 0;

    /* "Mari con" and "mami la" are two words each. */
    if (!is_common && word.len <= LONGEST_FRAGMENT
        && (word.len < 4 || !is_in_a_list(resolver, word))) {
        struct spelling plain = unaccented(word);

        hints |= may_be_fragment(disguises_of(resolver), spelling_span(&plain)) ? HINT_FRAGMENT : 0;
    }
    if (word.len <= 5
        && (lexicon_traits(lexicon, lexicon_symbol(lexicon, word)) & TRAIT(ABBREVIATION)) != 0)
        hints |= HINT_ABBREVIATION;
    return hints;
}

static bool as_repaired(struct resolver *resolver, struct span word, bool literally,
                        struct resolution *result)
{
    if (literally)
        return has_tripled_letter(word) && as_stretched(resolver, word, result);
    if (as_stretched(resolver, word, result)) {
        if (!has_tripled_letter(word) && !doubles_last_letter(word))
            prefer_slip(resolver, word, result); /* "mujeers" */
        return true;
    }
    return as_disguised(resolver, word, result);
}

static bool as_spelt(struct resolver *resolver, struct span word, bool literally,
                     struct resolution *result)
{
    if (!recognise_word(resolver, word, result))
        return false;
    /* By the rules "idota" is a large "ida". */
    if (!literally && result->analyses.items[0].morphology.degree == AUGMENTATIVE
        && !is_in_a_list(resolver, word))
        prefer_slip(resolver, word, result);
    return true;
}

void resolve_word(struct resolver *resolver, struct span word, bool literally,
                  struct resolution *resolution)
{
    forget(resolution);
    resolution->cuts = 0;
    /* Unpronounceable words come early, or "mmr" would pass for a stretched "Mr". */
    if (!as_inclusive(resolver, word, resolution)
        && !as_skeleton(resolver, word, literally, resolution)
        && !as_spelt(resolver, word, literally, resolution)
        && !as_repaired(resolver, word, literally, resolution))
        as_unknown(resolver, word, literally, resolution);
    if (reads_as_rude(resolver->lexicon, &resolution->analyses))
        resolution->quirks |= QUIRK_RUDE;
    resolution->hints = hints_of(resolver, word, resolution);
}

bool resolver_finds_loaded(struct resolver *resolver, struct span word)
{
    struct spelling plain = unaccented(word);

    return is_loaded_word(resolver, disguises_of(resolver), spelling_span(&plain));
}

bool resolver_suspects(struct resolver *resolver, struct span word)
{
    struct resolution resolution;

    resolve_word(resolver, word, false, &resolution);
    return resolution.cuts != 0 || reads_as_loaded(resolver->lexicon, &resolution.analyses);
}

enum familiarity resolver_glance(struct resolver *resolver, struct span word)
{
    struct spelling letters, meant;
    struct analyses found;

    if (!read_signs(word, 0, &letters))
        letters = unaccented(word);
    if (undo_respelling(disguises_of(resolver), spelling_span(&letters), &meant)
        || is_loaded_form(disguises_of(resolver), spelling_span(&letters)))
        return RUDE_WORD;
    find_known(resolver, spelling_span(&letters), &found);
    return found.count > 0 && !has_signs(word) ? FAMILIAR : UNFAMILIAR;
}
