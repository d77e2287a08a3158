#include "common/tools/metrics/histogram.h"

enum { KEY_BYTES = 4 };

/* Radix sort, lowest byte first. An even number of passes ends in the array it began in. */
void histogram_sort(struct histogram *histogram)
{
    struct observation *items = histogram->items;
    size_t count = histogram->count, starts[KEY_BYTES][256] = {{0}};
    struct observation *scratch = reallocate(NULL, count, sizeof *scratch);

    for (size_t i = 0; i < count; i++)
        for (int byte = 0; byte < KEY_BYTES; byte++)
            starts[byte][items[i].key >> 8 * byte & 0xFF]++;
    for (int byte = 0; byte < KEY_BYTES; byte++) {
        const struct observation *from = byte % 2 == 0 ? items : scratch;
        struct observation *to = byte % 2 == 0 ? scratch : items;

        for (size_t digit = 0, before = 0; digit < 256; digit++) {
            size_t size = starts[byte][digit];

            starts[byte][digit] = before;
            before += size;
        }
        for (size_t i = 0; i < count; i++)
            to[starts[byte][from[i].key >> 8 * byte & 0xFF]++] = from[i];
    }
    free(scratch);
}

static float value_of(uint32_t key)
{
    uint32_t bits = key >= KEY_OF_ZERO ? key - KEY_OF_ZERO : ~key;
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

static void add_level(struct levels *levels, size_t *capacity, struct level level)
{
    RESERVE(levels->items, *capacity, levels->count + 1);
    levels->items[levels->count++] = level;
}

struct levels histogram_levels(struct histogram *histogram, const size_t rows[2])
{
    const struct observation *items = histogram->items;
    struct levels levels = {.rows = {rows[0], rows[1]}};
    struct level zeros = {.rows = {rows[0], rows[1]}};
    size_t capacity = 0;

    histogram_sort(histogram);
    for (size_t i = 0; i < histogram->count; i++)
        zeros.rows[items[i].tag]--;

    bool zeros_to_come = zeros.rows[0] + zeros.rows[1] > 0;

    for (size_t i = 0; i < histogram->count;) {
        uint32_t key = items[i].key;
        struct level level = {.value = value_of(key)};

        for (; i < histogram->count && items[i].key == key; i++)
            level.rows[items[i].tag]++;
        if (zeros_to_come && key > KEY_OF_ZERO) {
            add_level(&levels, &capacity, zeros);
            zeros_to_come = false;
        }
        add_level(&levels, &capacity, level);
    }
    if (zeros_to_come)
        add_level(&levels, &capacity, zeros);
    histogram_free(histogram);
    return levels;
}

void histogram_free(struct histogram *histogram)
{
    free(histogram->items);
    *histogram = (struct histogram){0};
}
