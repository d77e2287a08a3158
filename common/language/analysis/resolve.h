/* What word was meant by a spelling, and what was done to it on the way:
 *
 *     estupido -> estúpido (accent)      holaaa -> hola (stretched)     kiero -> quiero (k for qu)
 *     1d10t4 -> idiota (signs)           pndja -> pendeja (vowels)      chairos -> itself (slang)
 */
#ifndef COMMON_LANGUAGE_ANALYSIS_RESOLVE_H
#define COMMON_LANGUAGE_ANALYSIS_RESOLVE_H

#include "common/language/analysis/disguise.h"
#include "common/language/spanish/dictionary.h"

/* The bits below these are enum confusion's. */
enum quirk {
    QUIRK_CONFUSIONS = (1 << 6) - 1,
    QUIRK_ACCENT = 1 << 6,
    QUIRK_JOINED = 1 << 7,
    QUIRK_UNKNOWN = 1 << 8,
    QUIRK_SCRIPT = 1 << 9, /* not in the Latin alphabet */
    QUIRK_SLANG = 1 << 10, /* in a word list but not in the dictionary */
    QUIRK_LAUGHTER = 1 << 11,
    QUIRK_STRETCHED = 1 << 12,
    QUIRK_SIGNS = 1 << 13,
    QUIRK_MASKS = 1 << 14,
    QUIRK_VOWELS = 1 << 15,
    QUIRK_RESPELLED = 1 << 16, /* by an entry such as "wey = güey" */
    QUIRK_RUDE = 1 << 17,
    QUIRK_SLIP = 1 << 18,      /* letters swapped or left out */
    QUIRK_INCLUSIVE = 1 << 19, /* "amig@s", "todxs", "amigues" */
    /* These belong to one occurrence of a word, not to its spelling. */
    QUIRK_SPACED = 1 << 20,
    QUIRK_LOOK_ALIKES = 1 << 21,
    QUIRK_INVISIBLES = 1 << 22,
    QUIRK_CUT = 1 << 23, /* out of words that were run together */
};

/* What may bear on how the tokens around a word are grouped. */
enum hint {
    HINT_FRAGMENT = 1 << 0, /* it is no common word, and may be part of a loaded one */
    HINT_RUN_TOGETHER = 1 << 1,
    HINT_FIGURE = 1 << 2,
    HINT_ABBREVIATION = 1 << 3,
};

struct resolver {
    const struct dictionary *dictionary;
    const struct lexicon *lexicon;
    struct disguises *disguises; /* made when first needed; the owner frees it */
};

struct resolution {
    unsigned quirks, hints;
    uint64_t cuts;            /* as find_cuts gives them */
    struct analyses analyses; /* at least one */
};

/* word is a spelling_of_token. Taken `literally`, it is never a disguise. */
void resolve_word(struct resolver *resolver, struct span word, bool literally,
                  struct resolution *resolution);

enum familiarity { UNFAMILIAR, FAMILIAR, RUDE_WORD };

/* A quick look, for deciding whether scattered letters spell anything. */
enum familiarity resolver_glance(struct resolver *resolver, struct span word);

/* Whether the word is a loaded form, accents aside. */
bool resolver_finds_loaded(struct resolver *resolver, struct span word);

/* Whether the word is loaded under any repair, or holds a loaded word run into others. Slow. */
bool resolver_suspects(struct resolver *resolver, struct span word);

/* The singular of a noun or adjective, in its own gender: "perras" gives "perra". */
struct spelling singular_of(struct span form, struct morphology morphology);

#endif
