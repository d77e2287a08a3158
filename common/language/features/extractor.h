/* From a text to its linguistic features. */
#ifndef COMMON_LANGUAGE_FEATURES_EXTRACTOR_H
#define COMMON_LANGUAGE_FEATURES_EXTRACTOR_H

#include "common/language/features/lists.h"

struct extractor_options {
    struct arguments directories; /* of word lists, besides our own */
    const char *rules;            /* a file, as in bronca-rules(5), or NULL */
    struct selection selection;
    bool keeps_matches;
    size_t nthreads; /* that will use it; 0: one a core */
};

/* Immutable, and shared between threads. */
struct extractor {
    struct spanish spanish;
    struct catalogue catalogue;
    struct names origins; /* see origins.h */
    bool keeps_matches;
    size_t nthreads;
};

/* Returns NULL on failure. */
struct extractor *extractor_open(const struct extractor_options *options, struct error *err);

/* Accepts NULL. */
void extractor_close(struct extractor *extractor);

/* One thread's use of an extractor. */
struct extraction {
    const struct extractor *extractor;
    struct visible visible;
    struct analyser analyser;
    struct phrases phrases;
    struct tally tally;
};

struct extraction *extraction_new(const struct extractor *extractor);

/* Accepts NULL. */
void extraction_free(struct extraction *extraction);

/* Fills the tally, which tally_measure must empty before the next call. The parse is valid until
 * that call. It has at most POST_MAX_TOKENS terms, typed as the raw text has them, in order. */
const struct parse *extract(struct extraction *extraction, struct span raw);

#endif
