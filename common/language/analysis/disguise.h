/* Seeing through the disguises of rude words. Only rude words are looked for, because only they
 * are worth hiding: that is what keeps codes, names and acronyms from being "repaired". */
#ifndef COMMON_LANGUAGE_ANALYSIS_DISGUISE_H
#define COMMON_LANGUAGE_ANALYSIS_DISGUISE_H

#include "common/language/lexicon/lexicon.h"

/* The common forms of every word in the rude lists, indexed several ways. A form is loaded if it
 * is rude by itself, and not only in a phrase, or if it is in cues/guarded. */
struct disguises;

struct disguises *disguises_new(const struct lexicon *lexicon);

/* Accepts NULL. */
void disguises_free(struct disguises *disguises);

/* Each of these finds the rudest form that fits, if there is one. */

/* "kulera" */
bool undo_respelling(const struct disguises *disguises, struct span typed, struct spelling *meant);

/* "p*nd*jo", "mier###" */
bool undo_masks(const struct disguises *disguises, struct span typed, struct spelling *meant);

/* "pndjo", "stupida" */
bool undo_dropped_vowels(const struct disguises *disguises, struct span typed,
                         struct spelling *meant);

/* Two letters swapped or one left out: "pendjeo", "idiota" as "idioa". Only of loaded forms. */
bool undo_slip(const struct disguises *disguises, struct span typed, struct spelling *meant);

/* These take unaccented text. */
bool is_loaded_form(const struct disguises *disguises, struct span plain);
bool holds_loaded_form(const struct disguises *disguises, struct span plain);

/* By its first four bytes, which may have accents. Errs towards yes. */
bool may_open_loaded_form(const struct disguises *disguises, const char head[static 4]);

/* Whether a loaded form may start or end so. Errs towards yes. */
bool may_be_fragment(const struct disguises *disguises, struct span plain);

/* No vowel inside; a last one may stay, to show the gender: "pndja". */
bool is_unpronounceable(struct span word);

/* Signs have a usual reading and some have another: 1 is i or l, @ is a or o. */
enum { SIGN_READINGS = 2 };

/* "1d10t4" as letters, rude or not. False if it has no signs, or one that is no letter. */
bool read_signs(struct span typed, unsigned reading, struct spelling *meant);

#endif
