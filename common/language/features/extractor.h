/* From a text to its linguistic features. */
#ifndef COMMON_LANGUAGE_FEATURES_EXTRACTOR_H
#define COMMON_LANGUAGE_FEATURES_EXTRACTOR_H

#include "common/language/features/lists.h"

struct extractor_options {
    const char *const *directories; /* of word lists, besides our own */
    size_t ndirectories;
    struct selection selection;
    bool keeps_matches;
};

struct extractor {
    struct analyser *analyser;
    struct catalogue catalogue;
    struct phrases phrases;
    struct tally tally;
};

/* Returns NULL on failure. */
struct extractor *extractor_open(const struct extractor_options *options, struct error *err);

/* Accepts NULL. */
void extractor_close(struct extractor *extractor);

/* Fills the tally, which tally_write or tally_clear must empty before the next call. The post is
 * valid until then. */
const struct post *extract(struct extractor *extractor, struct span text);

#endif
