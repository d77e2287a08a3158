/* How Spanish spelling sounds. Every function takes a lower-case word. */
#ifndef COMMON_LANGUAGE_SPANISH_SOUND_H
#define COMMON_LANGUAGE_SPANISH_SOUND_H

#include "common/language/text/spelling.h"

/* The spellings that Mexican speech does not tell apart. */
enum confusion {
    CONFUSES_B_V = 1 << 0,
    CONFUSES_C_S_Z = 1 << 1,
    CONFUSES_LL_Y = 1 << 2,
    CONFUSES_G_J = 1 << 3,
    CONFUSES_H = 1 << 4,
    CONFUSES_K_Q = 1 << 5,
};

static inline bool is_plain_vowel(char letter)
{
    return letter == 'a' || letter == 'e' || letter == 'i' || letter == 'o' || letter == 'u';
}

/* Without the marks on its vowels. An ñ is a letter of its own, and stays. */
struct spelling unaccented(struct span word);

/* Whether the word, once unaccented, is `plain`. */
bool is_accenting_of(struct span word, struct span plain);

/* The same for words that sound alike: "vaca", "baka" and "bacá". */
struct spelling sound_of(struct span word);

/* The confusions by which two words of one sound differ. */
unsigned confusions_between(struct span typed, struct span right);

/* Counts a hiatus as two (dí-a, le-er) and a diphthong as one (bue-no, quie-ro). */
unsigned count_syllables(struct span word);

/* "jajaja", "jsjsjs", "ahahah", "jeje". */
bool is_laughter(struct span word);

#endif
