/* The n-grams of a post. Each has a key, by which models find it, and a name, for people.
 * A name is its pattern's name and then its parts, each of them followed by a space:
 * "word+word eres un ", "chars <idi ". */
#ifndef COMMON_LEARNING_LINEAR_NGRAMS_H
#define COMMON_LEARNING_LINEAR_NGRAMS_H

#include <math.h>

#include "common/learning/linear/terms.h"

enum { MAX_PARTS = 3 };

struct pattern {
    const char *name;
    size_t nparts;
    struct part {
        enum gram_view view;
        int offset; /* from the term that the n-gram belongs to: -1, 0 or 1 */
    } parts[MAX_PARTS];
    float emphasis; /* in training, against the other patterns */
};

/* Stored models depend on these patterns and their order: add new ones at the end. */
static const struct pattern PATTERNS[] = {
    {"chars", 1, {{VIEW_WORD, 0}}, 0.5F},
    {"word", 1, {{VIEW_WORD, 0}}, 1},
    {"word+word", 2, {{VIEW_WORD, -1}, {VIEW_WORD, 0}}, 1},
    {"outline+outline", 2, {{VIEW_OUTLINE, 0}, {VIEW_OUTLINE, 1}}, 0.7F},
    {"word+class", 2, {{VIEW_WORD, 0}, {VIEW_CLASS, 1}}, 0.7F},
    {"class+class+class", 3, {{VIEW_CLASS, -1}, {VIEW_CLASS, 0}, {VIEW_CLASS, 1}}, 0.5F},
    {"cue+lemma", 2, {{VIEW_CUE, 0}, {VIEW_LEMMA, 0}}, 0.5F},
};

/* The patterns before FIRST_IN_CONTEXT depend on the word alone, and those from FIRST_TAGGED on
 * need umustats. */
enum {
    PATTERN_CHARS,
    PATTERN_WORD,
    FIRST_IN_CONTEXT,
    FIRST_TAGGED = 3,
    NPATTERNS = COUNT_OF(PATTERNS)
};

/* NPATTERNS if there is none of that name. */
size_t pattern_named(struct span name);

static inline size_t patterns_available(enum token_source source)
{
    return source == TOKENS_ANALYSED ? NPATTERNS : FIRST_TAGGED;
}

/* The parts' hashes are well mixed already, so a key need only keep their order. Models store
 * keys, so this is part of their format. */
static inline uint64_t key_with(uint64_t key, uint64_t part_hash)
{
    return (key << 21 | key >> 43) + part_hash;
}

/* For any pattern but PATTERN_CHARS. */
ALWAYS_INLINE uint64_t ngram_key(size_t pattern, const struct gram_term *term)
{
    const struct part *parts = PATTERNS[pattern].parts;
    uint64_t key = hash_mix(pattern, 0);

#pragma GCC unroll MAX_PARTS
    for (size_t i = 0; i < MAX_PARTS; i++)
        if (i < PATTERNS[pattern].nparts)
            key = key_with(key, term[parts[i].offset].views[parts[i].view].hash);
    return key;
}

/* Of all of a post's words together. */
uint64_t whole_post_key(const struct gram_terms *terms, const struct post *post);

void ngram_put_name(struct buffer *out, size_t pattern, const struct gram_term *term);

enum { SHORTEST_PIECE = 3, LONGEST_PIECE = 5, PIECES_MAX_CHARACTERS = 32 };

/* The character n-grams of the start of a word, once it is set between < and >. */
struct pieces {
    struct span items[(LONGEST_PIECE - SHORTEST_PIECE + 1) * PIECES_MAX_CHARACTERS];
    size_t count;
    char text[4 * PIECES_MAX_CHARACTERS + WORD_SLACK];
};

void pieces_cut(struct pieces *pieces, struct span word);

static inline uint64_t piece_key(struct span piece)
{
    return key_with(hash_mix(PATTERN_CHARS, 0), atom_hash(piece));
}

void piece_put_name(struct buffer *out, struct span piece);

struct ngram {
    struct span name;
    size_t pattern;
    uint64_t key;
};

/* Takes the first of some names laid end to end, which WORD_SLACK bytes must follow. False if
 * there is none, or it is malformed. */
MUST_USE bool ngram_take(struct span *names, struct ngram *ngram);

/* Keeps a long post's n-grams from outweighing a short one's. */
static inline float ngram_factor(size_t nterms)
{
    const float softening = 2;

    return 1 / sqrtf((float)nterms + softening);
}

#endif
