/* Words that were run together, to hide one of them or because a hashtag has no spaces. */
#ifndef COMMON_LANGUAGE_ANALYSIS_SEGMENT_H
#define COMMON_LANGUAGE_ANALYSIS_SEGMENT_H

#include "common/language/analysis/resolve.h"

/* Bit i is set if a word starts at byte i > 0 of the spelling: "vete|a|la|mierda". It is 0 unless
 * every piece is a common word and one of them is loaded, which is what keeps names whole. */
uint64_t find_cuts(const struct resolver *resolver, const struct disguises *disguises,
                   struct span typed);

#endif
