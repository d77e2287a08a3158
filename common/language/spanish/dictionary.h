/* The table of Spanish word forms, which the build compiles from Apertium and Hunspell.
 * Forms are filed by their sound, so one lookup finds a word as written, with its accents
 * restored, or with its b and v put right. */
#ifndef COMMON_LANGUAGE_SPANISH_DICTIONARY_H
#define COMMON_LANGUAGE_SPANISH_DICTIONARY_H

#include "common/base/archive.h"
#include "common/language/spanish/grammar.h"

/* "slots" is a hash table of 32-bit words: 8 bits of the hash over a group's offset in "groups",
 * in units of GROUP_ALIGNMENT; 0 is a free slot. A group is 32 more bits of the hash, a count
 * byte, and that many analyses. An analysis is its morphology, the form (a length byte and the
 * text; length 0 repeats the last form), and the lemma (how many bytes it shares with the form,
 * then a length byte and the rest). */
extern const struct archive_kind DICTIONARY_KIND;
enum { GROUP_ALIGNMENT = 2, SLOT_OFFSET_BITS = 24 };

struct dictionary {
    struct archive archive;
    const uint32_t *slots;
    size_t nslots; /* a power of two */
    const char *groups;
};

MUST_USE bool dictionary_open(struct dictionary *dictionary, const char *path, struct error *err);

/* Accepts a zeroed struct. */
void dictionary_close(struct dictionary *dictionary);

/* Replaces found with the analyses of every form that sounds like the word. */
void dictionary_find(const struct dictionary *dictionary, struct span word, struct analyses *found);

#endif
