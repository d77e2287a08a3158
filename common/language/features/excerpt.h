/* Choosing which parts of a very long text its readers get to see. A zeroed struct is empty and
 * ready. */
#ifndef COMMON_LANGUAGE_FEATURES_EXCERPT_H
#define COMMON_LANGUAGE_FEATURES_EXCERPT_H

#include "common/language/analysis/parse.h"

/* A few sentences. */
struct stretch {
    const char *start;
    uint32_t nterms;
    uint8_t gravity; /* of its worst term */
    bool is_kept;
};

struct long_excerpt {
    struct stretch *stretches;
    size_t count, capacity;
};

/* The start of the text, of a size that is safe to analyse at once. It ends with a sentence or a
 * word where it can. */
struct span first_piece(struct span text);

/* Takes note of the next piece, whose terms have their roles. */
void excerpt_add(struct long_excerpt *excerpt, const struct parse *piece);

/* Leaves in the visible text at most `most` terms: the gravest stretches, and of those equally
 * grave, the ones nearest either end. Frees the excerpt. */
void excerpt_apply(struct long_excerpt *excerpt, size_t most, struct visible *visible);

#endif
