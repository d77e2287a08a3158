#include "common/tools/metrics/histogram.h"

enum { KEY_BYTES = 4 };

static const uint32_t KEY_OF_ZERO = 0x80000000U;
static const uint32_t NO_KEY = UINT32_MAX; /* a NaN, so above every value */

/* Radix sort, lowest byte first. An even number of passes ends in the array it began in. */
static void sort_keys(uint32_t *keys, size_t count)
{
    size_t starts[KEY_BYTES][256] = {{0}};
    uint32_t *scratch = allocate(count, sizeof *scratch);

    for (size_t i = 0; i < count; i++)
        for (int byte = 0; byte < KEY_BYTES; byte++)
            starts[byte][keys[i] >> 8 * byte & 0xFF]++;
    for (int byte = 0; byte < KEY_BYTES; byte++) {
        const uint32_t *from = byte % 2 == 0 ? keys : scratch;
        uint32_t *to = byte % 2 == 0 ? scratch : keys;

        for (size_t digit = 0, before = 0; digit < 256; digit++) {
            size_t size = starts[byte][digit];

            starts[byte][digit] = before;
            before += size;
        }
        for (size_t i = 0; i < count; i++)
            to[starts[byte][from[i] >> 8 * byte & 0xFF]++] = from[i];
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

struct levels histogram_levels(struct histogram *histogram, const size_t rows[2])
{
    const struct histogram_side *sides = histogram->sides;
    struct levels levels = {.rows = {rows[0], rows[1]}};
    size_t zeros[2] = {rows[0] - sides[0].count, rows[1] - sides[1].count};
    size_t at[2] = {0, 0};
    size_t capacity = 0;

    sort_keys(sides[0].keys, sides[0].count);
    sort_keys(sides[1].keys, sides[1].count);
    for (;;) {
        uint32_t key = zeros[0] + zeros[1] > 0 ? KEY_OF_ZERO : NO_KEY;

        for (int side = 0; side < 2; side++)
            if (at[side] < sides[side].count && sides[side].keys[at[side]] < key)
                key = sides[side].keys[at[side]];
        if (key == NO_KEY)
            break;

        struct level level = {.value = value_of(key)};

        if (key == KEY_OF_ZERO) {
            memcpy(level.rows, zeros, sizeof zeros);
            zeros[0] = zeros[1] = 0;
        }
        for (int side = 0; side < 2; side++)
            for (; at[side] < sides[side].count && sides[side].keys[at[side]] == key; at[side]++)
                level.rows[side]++;
        RESERVE(levels.items, capacity, levels.count + 1);
        levels.items[levels.count++] = level;
    }
    histogram_free(histogram);
    return levels;
}

void histogram_free(struct histogram *histogram)
{
    free(histogram->sides[0].keys);
    free(histogram->sides[1].keys);
    *histogram = (struct histogram){0};
}
