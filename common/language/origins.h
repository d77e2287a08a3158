/* What an analysis was made with, beyond what every copy of bronca has: the table of word forms,
 * which varies with the system's dictionaries, and the user's own word lists. Each has a name that
 * ends in a hash of its contents, and umustats writes them as columns:
 *
 *     umustats.forms.5f0c1d2e        umustats.topics.our_game.9a41b7c3 */
#ifndef COMMON_LANGUAGE_ORIGINS_H
#define COMMON_LANGUAGE_ORIGINS_H

#include "common/language/analysis/parse.h"
#include "common/language/post.h"

/* `directories` are the user's, as given to spanish_open. */
void origins_list(struct names *origins, const struct spanish *spanish,
                  struct arguments directories);

/* Gives a model's needs the origins among some names, if it reads anything that analysis makes. */
void origins_record(struct needs *needs, const struct names *offered);

/* Refuses an analysis made without one of the lists that a model was trained with, and gives
 * notice of a list or a table that is not the same. */
MUST_USE bool origins_check(const struct needs *needs, const struct names *offered,
                            struct error *err);

#endif
