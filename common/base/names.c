#include "common/base/names.h"

#include "common/base/hash.h"
#include "common/base/memory.h"

/* The slot that holds the name, or the free one where it belongs. */
static struct name_slot *slot_for(const struct names *names, struct span name, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct name_slot *slot = &names->slots[at & (names->nslots - 1)];

        if (slot->number_plus_one == 0
            || (slot->hash == hash
                && span_equal(names_get(names, slot->number_plus_one - 1), name)))
            return slot;
    }
}

static void grow(struct names *names)
{
    size_t nslots = names->nslots > 0 ? 2 * names->nslots : 64;
    struct name_slot *slots = allocate(nslots, sizeof *slots);

    for (size_t i = 0; i < names->nslots; i++) {
        if (names->slots[i].number_plus_one == 0)
            continue;
        size_t at = names->slots[i].hash;

        while (slots[at & (nslots - 1)].number_plus_one != 0)
            at++;
        slots[at & (nslots - 1)] = names->slots[i];
    }
    free(names->slots);
    names->slots = slots;
    names->nslots = nslots;
}

uint32_t names_add(struct names *names, struct span name)
{
    if (names->count >= names->nslots / 2)
        grow(names);
    uint32_t hash = (uint32_t)hash_span(name);
    struct name_slot *slot = slot_for(names, name, hash);

    if (slot->number_plus_one == 0) {
        RESERVE(names->ends, names->ends_capacity, (size_t)names->count + 1);
        buffer_put(&names->text, name);
        names->ends[names->count] = names->text.len;
        buffer_putc(&names->text, '\0');
        *slot = (struct name_slot){hash, ++names->count};
    }
    return slot->number_plus_one - 1;
}

uint32_t names_find(const struct names *names, struct span name)
{
    if (names->count == 0)
        return NAME_MISSING;
    /* A free slot's 0 wraps round to NAME_MISSING. */
    return slot_for(names, name, (uint32_t)hash_span(name))->number_plus_one - 1;
}

void names_clear(struct names *names)
{
    if (names->count > 0)
        memset(names->slots, 0, names->nslots * sizeof *names->slots);
    names->count = 0;
    names->text.len = 0;
}

void names_free(struct names *names)
{
    buffer_free(&names->text);
    free(names->ends);
    free(names->slots);
    *names = (struct names){0};
}
