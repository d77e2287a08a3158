/* Chooses each word's class in context, left to right, with an averaged perceptron (Collins
 * 2002) over hashed clues. It picks only among the classes that the dictionary allows, and most
 * words allow one, so it is seldom asked. */
#ifndef COMMON_LANGUAGE_SPANISH_TAGGER_H
#define COMMON_LANGUAGE_SPANISH_TAGGER_H

#include "common/base/archive.h"
#include "common/language/spanish/grammar.h"

enum {
    TAGGER_ROW_BITS = 13,
    TAGGER_ROWS = 1 << TAGGER_ROW_BITS,
    TAGGER_WIDTH = 16, /* the classes of words proper come first in enum word_class */
    TAGGER_CLUES = 13,
};

extern const struct archive_kind TAGGER_KIND;

/* What the tagger sees of a word, whatever its context. */
struct word_clues {
    uint32_t form, ending; /* hashes */
    uint32_t profile;      /* a hash of the dictionary's analyses */
};

struct tagger_context {
    const struct word_clues *previous, *word, *next; /* zeroed clues beyond the text */
    enum word_class class_before, class_two_before;
    bool capital, opens_sentence, next_capital;
};

struct tagger {
    struct archive archive;
    const int8_t (*weights)[TAGGER_WIDTH];
};

MUST_USE bool tagger_open(struct tagger *tagger, const char *path, struct error *err);

/* Accepts a zeroed struct. */
void tagger_close(struct tagger *tagger);

/* The rows of weights that vote in this context. */
void tagger_rows(const struct tagger_context *context, uint32_t rows[TAGGER_CLUES]);

/* `allowed` is a set of classes before CLASS_PUNCT, not empty. */
enum word_class tagger_choose(const struct tagger *tagger, const struct tagger_context *context,
                              unsigned allowed);

#endif
