/* Where the user's rules apply. Where two overlap, the longer phrase is the more particular and
 * wins; of two as long, the graver. */
#include "common/language/features/context.h"
#include "common/language/features/lists.h"

/* While the phrases are weighed, a term's rule is that of the longest one over it. */
static void claim(struct term *first, const struct term *last, enum rule rule)
{
    uint8_t length = (uint8_t)(last - first + 1);

    for (struct term *term = first; term <= last; term++) {
        if (length > term->rule_length || (length == term->rule_length && rule > term->rule)) {
            term->rule = rule;
            term->rule_length = length;
        }
    }
}

void find_rulings(const struct phrases *phrases, const struct lexicon *lexicon, struct parse *post)
{
    struct term *terms = post->terms;

    for (struct term *term = terms; term < terms + post->count; term++)
        if (term->reading->profile->rule != RULE_NONE)
            claim(term, term, term->reading->profile->rule);
    for (size_t i = 0; i < phrases->count; i++) {
        const struct phrase *phrase = &phrases->items[i];

        if (lexicon->lists[phrase->list].rule != RULE_NONE)
            claim(terms + phrase->first, terms + phrase->last, lexicon->lists[phrase->list].rule);
    }
    /* To excuse "perra" is not to excuse "hijo de perra". */
    for (size_t i = 0; i < phrases->count; i++) {
        const struct phrase *phrase = &phrases->items[i];

        if ((lexicon->lists[phrase->list].traits & (TRAIT(INSULT) | TRAIT(HOSTILE))) == 0)
            continue;
        for (struct term *term = terms + phrase->first; term <= terms + phrase->last; term++)
            if (term->rule == RULE_NEVER && term->rule_length <= phrase->last - phrase->first)
                term->rule = RULE_NONE;
    }
}
