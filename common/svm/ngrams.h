/* The n-grams of a post. Each has a name, which models store, and a key, which is quicker to
 * find. A name is its pattern's name and then its parts, each of them followed by a space:
 * "word+word eres un ", "chars <idi ". */
#ifndef COMMON_SVM_NGRAMS_H
#define COMMON_SVM_NGRAMS_H

#include "common/base/hash.h"
#include "common/svm/post.h"

enum { MAX_PARTS = 3 };

struct pattern {
    const char *name;
    size_t nparts;
    struct part {
        enum view view;
        int offset; /* from the term that the n-gram belongs to: -1, 0 or 1 */
    } parts[MAX_PARTS];
    float emphasis; /* in training, against the other patterns */
};

/* The patterns before FIRST_IN_CONTEXT depend on the word alone, and those from FIRST_TAGGED on
 * need umustats. */
enum { PATTERN_CHARS, PATTERN_WORD, FIRST_IN_CONTEXT, FIRST_TAGGED = 3, NPATTERNS = 8 };

extern const struct pattern PATTERNS[NPATTERNS];

/* NPATTERNS if there is none of that name. */
size_t pattern_named(struct span name);

static inline size_t patterns_available(enum word_source source)
{
    return source == WORDS_FROM_UMUSTATS ? NPATTERNS : FIRST_TAGGED;
}

/* For any pattern but PATTERN_CHARS. */
static inline uint64_t ngram_key(size_t pattern, const struct term *term)
{
    const struct part *parts = PATTERNS[pattern].parts;
    uint64_t key = pattern;

    for (size_t i = 0; i < PATTERNS[pattern].nparts; i++)
        key = hash_mix(key, term[parts[i].offset].views[parts[i].view].hash);
    return key;
}

void ngram_put_name(struct buffer *out, size_t pattern, const struct term *term);

enum { SHORTEST_PIECE = 3, LONGEST_PIECE = 5, PIECES_MAX_CHARACTERS = 32 };

/* The character n-grams of the start of a word, once it is set between < and >. */
struct pieces {
    struct span items[(LONGEST_PIECE - SHORTEST_PIECE + 1) * PIECES_MAX_CHARACTERS];
    size_t count;
    char text[4 * PIECES_MAX_CHARACTERS];
};

void pieces_cut(struct pieces *pieces, struct span word);

static inline uint64_t piece_key(struct span piece)
{
    return hash_mix(PATTERN_CHARS, hash_span(piece));
}

void piece_put_name(struct buffer *out, struct span piece);

struct ngram {
    struct span name;
    size_t pattern;
    uint64_t key;
};

/* Takes the first of some names laid end to end. False if there is none, or it is malformed. */
MUST_USE bool ngram_take(struct span *names, struct ngram *ngram);

/* Keeps a long post's n-grams from outweighing a short one's. */
float ngram_factor(size_t nterms);

#endif
