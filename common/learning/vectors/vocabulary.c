#include "common/learning/vectors/vocabulary.h"

#include "common/base/hash.h"
#include "common/base/memory.h"

/* Words hashed ahead of their insertion, so that their slots' cache misses overlap. */
enum { LOOKAHEAD = 32 };

void vocabulary_add(struct vocabulary *vocabulary, size_t start)
{
    RESERVE(vocabulary->own_starts, vocabulary->starts_capacity, vocabulary->count + 1);
    vocabulary->own_starts[vocabulary->count++] = (uint32_t)start;
    vocabulary->starts = vocabulary->own_starts;
}

size_t vocabulary_slots_for(size_t count)
{
    size_t nslots = 2;

    while (nslots < 2 * count)
        nslots *= 2;
    return nslots;
}

struct span vocabulary_word(const struct vocabulary *vocabulary, size_t number)
{
    if (number >= vocabulary->count)
        return SPAN("");

    uint32_t start = vocabulary->starts[number];

    block_guard_check(vocabulary->guard, &vocabulary->starts[number], sizeof start);
    if (start >= vocabulary->text.len)
        return SPAN("");

    struct span rest = span_after(vocabulary->text, start), word = span_cut(&rest, '\0');

    block_guard_check(vocabulary->guard, word.data, (size_t)(rest.data - word.data));
    return word;
}

static uint32_t tag_of(const struct vocabulary *vocabulary, uint64_t hash)
{
    return (uint32_t)(hash >> 32) & ~(uint32_t)(vocabulary->nslots - 1);
}

/* The slot that holds the word, or the free one where it belongs; nslots if there is neither. */
static size_t slot_for(const struct vocabulary *vocabulary, struct span word, uint64_t hash)
{
    size_t mask = vocabulary->nslots - 1;

    for (size_t step = 0; step <= mask; step++) {
        size_t at = (hash + step) & mask;
        uint32_t slot = vocabulary->slots[at];

        block_guard_check(vocabulary->guard, &vocabulary->slots[at], sizeof slot);
        if (slot == 0
            || ((slot & ~mask) == tag_of(vocabulary, hash)
                && span_equal(vocabulary_word(vocabulary, (slot & mask) - 1), word)))
            return at;
    }
    return vocabulary->nslots;
}

void vocabulary_index(struct vocabulary *vocabulary, struct span text)
{
    vocabulary->text = text;
    vocabulary->nslots = vocabulary_slots_for(vocabulary->count);
    vocabulary->slots = vocabulary->own_slots = allocate(vocabulary->nslots, sizeof(uint32_t));
    for (size_t first = 0; first < vocabulary->count; first += LOOKAHEAD) {
        size_t left = vocabulary->count - first, batch = left < LOOKAHEAD ? left : LOOKAHEAD;
        struct span words[LOOKAHEAD];
        uint64_t hashes[LOOKAHEAD];

        for (size_t i = 0; i < batch; i++) {
            words[i] = vocabulary_word(vocabulary, first + i);
            hashes[i] = hash_span(words[i]);
            __builtin_prefetch(&vocabulary->slots[hashes[i] & (vocabulary->nslots - 1)]);
        }
        for (size_t i = 0; i < batch; i++) {
            uint32_t *slot = &vocabulary->own_slots[slot_for(vocabulary, words[i], hashes[i])];

            if (*slot == 0)
                *slot = tag_of(vocabulary, hashes[i]) | (uint32_t)(first + i + 1);
        }
    }
}

uint32_t vocabulary_find(const struct vocabulary *vocabulary, struct span word)
{
    size_t at = slot_for(vocabulary, word, hash_span(word));

    if (at == vocabulary->nslots)
        return NAME_MISSING;

    uint32_t number = (vocabulary->slots[at] & (uint32_t)(vocabulary->nslots - 1)) - 1;

    return number < vocabulary->count ? number : NAME_MISSING;
}

void vocabulary_free(struct vocabulary *vocabulary)
{
    free(vocabulary->own_starts);
    free(vocabulary->own_slots);
    *vocabulary = (struct vocabulary){0};
}
