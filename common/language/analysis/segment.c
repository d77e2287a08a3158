#include "common/language/analysis/segment.h"

#include "common/language/analysis/recognise.h"
#include "common/language/spanish/sound.h"

enum { SHORTEST_WHOLE = 6, SHORT_PIECE = 3, LONGEST_PIECE = 16 };

#define SMALL_WORDS                                                                                \
    (CLASS(DET) | CLASS(PRON) | CLASS(ADP) | CLASS(CCONJ) | CLASS(SCONJ) | CLASS(ADV) | CLASS(AUX))

/* The fewest pieces win, and of as many, the most innocent: "me|encanta", not "meen|canta". */
enum cost { NO_PIECE = 0, SMALL_PIECE = 7, PLAIN_PIECE = 8, LOADED_PIECE = 9 };

/* The cheapest way to cut the word up to some byte. */
struct way {
    uint64_t cuts;
    unsigned cost;
    bool is_loaded;
};

static bool is_in_rude_list(const struct lexicon *lexicon, uint32_t symbol)
{
    return symbol != NO_SYMBOL && lexicon->symbols[symbol].rudeness > 0;
}

/* Nearly any two or three letters are some word, so a short piece must be one that grammar or a
 * rude phrase needs. */
static enum cost cost_of(const struct resolver *resolver, const struct disguises *disguises,
                         struct span plain)
{
    struct analyses found;

    if (plain.len == 1)
        return plain.data[0] == 'a' || plain.data[0] == 'y' ? SMALL_PIECE : NO_PIECE;
    if (is_loaded_word(resolver, disguises, plain))
        return LOADED_PIECE;
    const struct lexicon *lexicon = resolver->lexicon;
    bool is_needed = is_in_rude_list(lexicon, lexicon_symbol(lexicon, plain))
        || is_in_rude_list(lexicon, lexicon_symbol_unaccented(lexicon, plain));
    enum cost cost = is_needed && plain.len >= SHORT_PIECE ? PLAIN_PIECE : NO_PIECE;

    find_known(resolver, plain, &found);
    for (size_t i = 0; i < found.count; i++) {
        if (!is_sure(found.items[i].morphology))
            continue;
        if (plain.len <= SHORT_PIECE && has_class(found.items[i].morphology, SMALL_WORDS))
            return is_needed || plain.len == SHORT_PIECE ? SMALL_PIECE : NO_PIECE;
        cost = is_needed || plain.len > SHORT_PIECE ? PLAIN_PIECE : cost;
    }
    return cost;
}

/* `word` is `typed` with its signs read as letters. */
static void extend(const struct resolver *resolver, const struct disguises *disguises,
                   struct span typed, struct span word, size_t start, struct way *ways)
{
    for (size_t end = start + 1; end <= word.len && end - start <= LONGEST_PIECE; end++) {
        if (end < word.len && (word.data[end] & 0xC0) == 0x80)
            continue;
        /* A last letter is a word in "odio|a", but an ending in "chacal|a". */
        if (start + 1 == word.len && !is_plain_vowel(word.data[start - 1])
            && word.data[start - 1] != 'r')
            continue;
        struct spelling plain = unaccented((struct span){word.data + start, end - start});
        enum cost cost = cost_of(resolver, disguises, spelling_span(&plain));

        /* Only a loaded word is worth writing with signs: the 10 of "faltan10dias" is a number. */
        if (cost != LOADED_PIECE && memcmp(typed.data + start, word.data + start, end - start) != 0)
            continue;
        if (cost != NO_PIECE && (ways[end].cost == 0 || ways[start].cost + cost < ways[end].cost))
            ways[end] = (struct way){ways[start].cuts | (uint64_t)(start > 0) << start,
                                     ways[start].cost + cost,
                                     ways[start].is_loaded || cost == LOADED_PIECE};
    }
}

uint64_t find_cuts(const struct resolver *resolver, const struct disguises *disguises,
                   struct span typed)
{
    struct spelling letters;

    if (typed.len < SHORTEST_WHOLE)
        return 0;
    struct span word = read_signs(typed, 0, &letters) ? spelling_span(&letters) : typed;
    struct spelling plain = unaccented(word);

    if (!holds_loaded_form(disguises, spelling_span(&plain)))
        return 0;
    struct way ways[SPELLING_MAX + 1] = {0};

    for (size_t start = 0; start < word.len; start++)
        if (start == 0 || ways[start].cost > 0)
            extend(resolver, disguises, typed, word, start, ways);
    /* One letter before a word is likelier a prefix or a clipping: "a|monos". */
    return ways[word.len].is_loaded && ways[word.len].cuts != 2 ? ways[word.len].cuts : 0;
}
