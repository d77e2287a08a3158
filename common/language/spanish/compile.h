/* Making the table of word forms. */
#ifndef COMMON_LANGUAGE_SPANISH_COMPILE_H
#define COMMON_LANGUAGE_SPANISH_COMPILE_H

#include "common/base/error.h"
#include "common/base/names.h"
#include "common/language/spanish/grammar.h"

/* Analyses gathered so far. A zeroed struct is empty and ready. */
struct form_collection {
    struct names words; /* forms and lemmas */
    struct names sounds;
    struct collected_form *forms;
    size_t count, capacity;
    uint32_t source; /* add one for each file: analyses from earlier files are the likelier */
};

void collect_form(struct form_collection *collection, struct span form, struct span lemma,
                  struct morphology morphology);

/* Lines as lt-paradigm prints them: "niño<n><f><sg>:niña". Others are passed over. */
void collect_apertium(struct form_collection *collection, struct span lines);

/* Every form of a Hunspell dictionary, less enclitics and diminutives, which are taken off at
 * run time. Their analyses are guesses, kept only for forms that have no better one. */
void collect_hunspell(struct form_collection *collection, struct span affixes, struct span stems);

/* Writes the table and frees the collection. */
MUST_USE bool save_forms(struct form_collection *collection, const char *path, struct error *err);

#endif
