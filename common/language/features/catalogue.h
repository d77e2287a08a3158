/* The features of one run: those of table.h and one for each word list, less any that were not
 * selected, in the order of their columns. */
#ifndef COMMON_LANGUAGE_FEATURES_CATALOGUE_H
#define COMMON_LANGUAGE_FEATURES_CATALOGUE_H

#include "common/base/patterns.h"
#include "common/language/features/table.h"
#include "common/language/lexicon/lexicon.h"

enum unit { PER_WORD, PER_SENTENCE, PER_CHARACTER, COUNT, VALUE };

extern const char *const UNIT_NAMES[]; /* "per 100 words" */

struct column {
    char *name; /* "lf.feelings.insult" */
    const char *definition;
    enum unit unit;
    uint16_t category;
    uint16_t feature; /* an enum feature, or NCODED_FEATURES plus a list's number */
};

struct catalogue {
    struct column *columns;
    size_t count;
    struct names names;  /* of the columns */
    uint16_t *column_of; /* by feature; `count`, a column that is never shown, if not selected */
};

/* Fails on a pattern that matches nothing, or a list with the name of a coded feature. */
MUST_USE bool catalogue_make(struct catalogue *catalogue, const struct lexicon *lexicon,
                             const struct selection *selection, struct error *err);

void catalogue_free(struct catalogue *catalogue);

static inline size_t feature_of_list(uint32_t list)
{
    return NCODED_FEATURES + list;
}

#endif
