/* The slots of a hash table with linear probing. Its user keeps the keys, and says when two are
 * equal:
 *
 *     for (slot = slots_first(slots, hash); slot->value != 0; slot = slots_next(slots, slot))
 *         if (slot->hash == hash && is_the_key(slot->value))
 *             break;
 *
 * A zeroed struct slots is empty, and needs slots_reserve before any search. */
#ifndef COMMON_BASE_SLOTS_H
#define COMMON_BASE_SLOTS_H

#include <stddef.h>
#include <stdint.h>

struct slot {
    uint32_t hash;
    uint32_t value; /* 0 marks a free slot */
};

struct slots {
    struct slot *items;
    size_t count; /* a power of two */
};

void slots_grow(struct slots *slots);

/* Makes room for one more key than the `used` that it holds. Slots may move. */
static inline void slots_reserve(struct slots *slots, size_t used)
{
    if (used >= slots->count / 2)
        slots_grow(slots);
}

static inline struct slot *slots_first(const struct slots *slots, uint32_t hash)
{
    return &slots->items[hash & (slots->count - 1)];
}

static inline struct slot *slots_next(const struct slots *slots, struct slot *slot)
{
    return slot + 1 < slots->items + slots->count ? slot + 1 : slots->items;
}

#endif
