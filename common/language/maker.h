/* From a text to a post, in memory. It belongs to one thread. */
#ifndef COMMON_LANGUAGE_MAKER_H
#define COMMON_LANGUAGE_MAKER_H

#include "common/base/arena.h"
#include "common/language/features/extractor.h"
#include "common/language/plain.h"

struct post_maker {
    struct extraction *extraction;
    struct post analysed; /* with the tokens of analysis, whatever is needed */
    struct post post;
    bool irregular; /* some of those tokens may hold a backslash, a tab or a line break */

    const struct needs *needs;
    uint32_t *feature_of; /* by column of the catalogue; NAME_MISSING if it is not needed */
    uint16_t *numbers;
    float *values;
    struct post_token *tokens;
    size_t capacity;
    struct ruling *rulings;
    size_t rulings_capacity;
    struct arena rewritten;
    struct buffer cleaned;
    struct plain_tokens plain;
};

/* Refuses needs that analysis cannot meet, such as word vectors. */
MUST_USE bool post_maker_check(const struct extractor *extractor, const struct needs *needs,
                               struct error *err);

/* Both are borrowed. */
void post_maker_open(struct post_maker *maker, const struct extractor *extractor,
                     const struct needs *needs);

/* The text is valid UTF-8, with TEXT_SLACK readable bytes after it. The post borrows it, and is
 * valid until the next call; so are the measures of all the features, in the extraction's tally. */
struct post *post_make(struct post_maker *maker, struct span text);

/* Accepts a zeroed struct. */
void post_maker_close(struct post_maker *maker);

#endif
