/* Repairs, for words that are not spelt well. They are tried from the mildest to the boldest;
 * each as_ function returns whether its repair gave a known word. */
#include "common/language/analysis/recognise.h"
#include "common/language/spanish/sound.h"

static const struct disguises *disguises_of(struct resolver *resolver)
{
    if (resolver->disguises == NULL)
        resolver->disguises = disguises_new(resolver->lexicon);
    return resolver->disguises;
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

        if (shorter.len < tried && recognise_word(resolver, spelling_span(&shorter), result)) {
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
    if (quirk == QUIRK_VOWELS && result->analyses.items[0].morphology.rare
        && !is_in_a_list(resolver, spelling_span(&meant))
        && !reads_as_rude(resolver->lexicon, &result->analyses)) {
        result->analyses.count = 0;
        return false;
    }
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
    bool inclusive = span_ends(word, "@") || span_ends(word, "@s"); /* "amig@s" */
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
        bool rude = reads_as_rude(resolver->lexicon, &result->analyses) && word.len > 3;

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

    if (letters.len == word.len || !recognise_word(resolver, spelling_span(&letters), result))
        return false;
    if (reads_as_rude(resolver->lexicon, &result->analyses))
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
        || as_undone(resolver, word, undo_dropped_vowels, QUIRK_VOWELS, result);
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

static void as_unknown(const struct resolver *resolver, struct span word, struct resolution *result)
{
    bool latin = (unsigned char)word.data[0] <= 0xC3;

    add_guessed_analysis(word, &result->analyses);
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
    if (!as_skeleton(resolver, word, literally, resolution)
        && !recognise_word(resolver, word, resolution) && !as_stretched(resolver, word, resolution)
        && (literally || !as_disguised(resolver, word, resolution)))
        as_unknown(resolver, word, resolution);
    if (reads_as_rude(resolver->lexicon, &resolution->analyses))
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
    find_known(resolver, spelling_span(&letters), &found);
    return found.count > 0 && !has_signs(word) ? FAMILIAR : UNFAMILIAR;
}
