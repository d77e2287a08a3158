#include "common/language/features/tally.h"

#include "common/base/bytemask.h"
#include "common/base/memory.h"
#include "common/base/number.h"

static struct digits digits_of(struct span text)
{
    struct digits digits = {.len = text.len};

    memcpy(digits.text, text.data, text.len);
    return digits;
}

void tally_start(struct tally *tally, const struct catalogue *catalogue, bool keeps_matches)
{
    size_t slots = catalogue->count + 1;

    *tally = (struct tally){
        .catalogue = catalogue,
        .counts = allocate(slots, sizeof *tally->counts),
        .touched = allocate(slots + BYTEMASK_WIDTH, 1),
        .units = allocate(slots, 1),
        .keeps_matches = keeps_matches,
    };
    for (size_t column = 0; column < catalogue->count; column++)
        tally->units[column] = catalogue->columns[column].unit;
    for (size_t i = 0; i < COUNT_OF(tally->wholes); i++) {
        char text[NUMBER_ROOM];

        tally->wholes[i] = digits_of(span_between(text, format_integer(text, i)));
        if (i < COUNT_OF(tally->hundredths))
            tally->hundredths[i] =
                digits_of(span_between(text + 1, format_number(text, (double)i / 100, 2)));
    }
}

void tally_finish(struct tally *tally)
{
    free(tally->counts);
    free(tally->touched);
    free(tally->units);
    free(tally->matches);
}

void tally_keep_match(struct tally *tally, size_t column, const struct term *first,
                      const struct term *last)
{
    if (column == tally->catalogue->count)
        return;
    RESERVE(tally->matches, tally->matches_capacity, tally->nmatches + 1);
    tally->matches[tally->nmatches++] = (struct match){column, first, last};
}

/* Most cells are zeros, so they are written 32 at a time, and the excess is written over. */
ALWAYS_INLINE char *put_zeros(char *at, size_t count)
{
#define EIGHT_ZEROS "\t0\t0\t0\t0\t0\t0\t0\t0"
    static const char zeros[64] = EIGHT_ZEROS EIGHT_ZEROS EIGHT_ZEROS EIGHT_ZEROS;
    char *end = at + 2 * count;

    do {
        memcpy(at, zeros, sizeof zeros);
        at += sizeof zeros;
    } while (at <= end);
    return end + 1; /* past the tab before the next cell */
}

/* Two decimals tell apart the rates of any tweet, and come from tables. A long text needs more
 * to show a single hit. */
ALWAYS_INLINE char *put_value(const struct tally *tally, char *at, double hundredths, bool is_long)
{
    uint64_t rounded = (uint64_t)((int64_t)(2 * hundredths + 1) >> 1);

    if (rounded >= (is_long ? 0 : 100 * COUNT_OF(tally->wholes)))
        return format_number(at, hundredths / 100, is_long ? 6 : 2);
    const struct digits *whole = &tally->wholes[(uint32_t)rounded / 100];
    const struct digits *fraction = &tally->hundredths[(uint32_t)rounded % 100];
    size_t whole_len = whole->len, fraction_len = fraction->len;

    memcpy(at, whole, sizeof *whole);
    memcpy(at + whole_len, fraction, sizeof *fraction);
    return at + whole_len + fraction_len;
}

VECTORISED static char *put_cells(struct tally *tally, char *at)
{
    const size_t ncolumns = tally->catalogue->count;
    const bool is_long = tally->totals[PER_CHARACTER] > 2000;
    const uint8_t *units = tally->units;
    uint32_t *counts = tally->counts;
    double in_hundredths[] = {[COUNT] = 100, [VALUE] = 1};
    size_t written = 0;

    for (size_t unit = 0; unit < COUNT; unit++)
        in_hundredths[unit] = 1e4 / (double)(tally->totals[unit] > 0 ? tally->totals[unit] : 1);
    tally->touched[ncolumns] = 0;
    for (size_t base = 0; base < ncolumns; base += BYTEMASK_WIDTH) {
        for (uint64_t left = bytemask(tally->touched + base, 1); left != 0; left &= left - 1) {
            size_t column = base + (size_t)__builtin_ctzll(left);

            at = put_zeros(at, column - written);
            at = put_value(tally, at, (int32_t)counts[column] * in_hundredths[units[column]],
                           is_long);
            counts[column] = 0;
            written = column + 1;
        }
        memset(tally->touched + base, 0, BYTEMASK_WIDTH);
    }
    return put_zeros(at, ncolumns - written) - 1;
}

void tally_write(struct tally *tally, struct buffer *out)
{
    char *start = buffer_reserve(out, (tally->catalogue->count + 4) * NUMBER_ROOM);

    out->len += (size_t)(put_cells(tally, start) - start);
}

void tally_clear(struct tally *tally)
{
    memset(tally->counts, 0, tally->catalogue->count * sizeof *tally->counts);
    memset(tally->touched, 0, tally->catalogue->count);
}
