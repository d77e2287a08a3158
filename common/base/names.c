#include "common/base/names.h"

#include "common/base/hash.h"
#include "common/base/memory.h"

/* The slot that holds the name's number plus one, or the free one where it belongs. */
static struct slot *slot_for(const struct names *names, struct span name, uint32_t hash)
{
    struct slot *slot = slots_first(&names->slots, hash);

    while (slot->value != 0
           && (slot->hash != hash || !span_equal(names_get(names, slot->value - 1), name)))
        slot = slots_next(&names->slots, slot);
    return slot;
}

uint32_t names_add(struct names *names, struct span name)
{
    slots_reserve(&names->slots, names->count);
    uint32_t hash = (uint32_t)hash_span(name);
    struct slot *slot = slot_for(names, name, hash);

    if (slot->value == 0) {
        RESERVE(names->ends, names->ends_capacity, (size_t)names->count + 1);
        buffer_put(&names->text, name);
        names->ends[names->count] = names->text.len;
        buffer_putc(&names->text, '\0');
        *slot = (struct slot){hash, ++names->count};
    }
    return slot->value - 1;
}

void names_add_all(struct names *names, const struct names *more)
{
    for (uint32_t i = 0; i < more->count; i++)
        names_add(names, names_get(more, i));
}

uint32_t names_find(const struct names *names, struct span name)
{
    if (names->count == 0)
        return NAME_MISSING;
    /* A free slot's 0 wraps round to NAME_MISSING. */
    return slot_for(names, name, (uint32_t)hash_span(name))->value - 1;
}

void names_clear(struct names *names)
{
    if (names->count > 0)
        memset(names->slots.items, 0, names->slots.count * sizeof *names->slots.items);
    names->count = 0;
    names->text.len = 0;
}

void names_free(struct names *names)
{
    buffer_free(&names->text);
    free(names->ends);
    free(names->slots.items);
    *names = (struct names){0};
}
