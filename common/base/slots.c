#include "common/base/slots.h"

#include "common/base/memory.h"

void slots_grow(struct slots *slots)
{
    struct slots larger = {.count = slots->count > 0 ? 2 * slots->count : 64};

    larger.items = allocate_aligned(larger.count, sizeof *larger.items);
    for (size_t i = 0; i < slots->count; i++) {
        if (slots->items[i].value == 0)
            continue;
        struct slot *slot = slots_first(&larger, slots->items[i].hash);

        while (slot->value != 0)
            slot = slots_next(&larger, slot);
        *slot = slots->items[i];
    }
    free(slots->items);
    *slots = larger;
}
