#include "common/features/tally.h"

#include "common/base/bytemask.h"
#include "common/base/memory.h"
#include "common/base/number.h"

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

/* Most cells are zeros, so they are written 16 at a time, and the excess is written over. */
ALWAYS_INLINE char *put_zeros(char *at, size_t count)
{
    static const char zeros[32] = "\t0\t0\t0\t0\t0\t0\t0\t0\t0\t0\t0\t0\t0\t0\t0\t0";
    char *end = at + 2 * count;

    do {
        memcpy(at, zeros, sizeof zeros);
        at += sizeof zeros;
    } while (at < end);
    return end;
}

/* Two decimals tell apart the rates of any tweet; a long text needs more to show one hit. */
static char *put_rate(char *at, size_t count, size_t total)
{
    return format_number(at, 100.0 * (double)count / (double)total, total < 1000 ? 2 : 6);
}

static char *put_new_cell(struct tally *tally, char *at, enum unit unit, uint32_t count,
                          size_t total)
{
    if (unit == VALUE)
        return format_number(at, (int32_t)count / 100.0, 2);
    char *end = put_rate(at, count, total);

    if (total < READY_WORDS && count < READY_COUNTS) {
        struct ready_cell *ready = &tally->ready[total][count];

        memcpy(ready->text, at, sizeof ready->text);
        ready->len = end - at;
    }
    return end;
}

VECTORISED static char *put_cells(struct tally *tally, char *at)
{
    const size_t ncolumns = tally->catalogue->count;
    size_t totals[VALUE + 1] = {[COUNT] = 100, [VALUE] = READY_WORDS};
    size_t written = 0;

    for (size_t unit = 0; unit < COUNT; unit++)
        totals[unit] = tally->totals[unit] > 0 ? tally->totals[unit] : 1;
    tally->touched[ncolumns] = 0;
    for (size_t base = 0; base < ncolumns; base += BYTEMASK_WIDTH) {
        for (uint64_t left = bytemask(tally->touched + base, 1); left != 0; left &= left - 1) {
            size_t column = base + (size_t)__builtin_ctzll(left);
            uint32_t count = tally->counts[column];
            enum unit unit = tally->units[column];
            size_t total = totals[unit];

            at = put_zeros(at, column - written);
            *at++ = '\t';
            if (total < READY_WORDS && count < READY_COUNTS && tally->ready[total][count].len > 0) {
                memcpy(at, &tally->ready[total][count], sizeof(struct ready_cell));
                at += tally->ready[total][count].len;
            } else {
                at = unit == COUNT ? format_integer(at, count)
                                   : put_new_cell(tally, at, unit, count, total);
            }
            tally->counts[column] = 0;
            written = column + 1;
        }
        memset(tally->touched + base, 0, BYTEMASK_WIDTH);
    }
    return put_zeros(at, ncolumns - written);
}

void tally_write(struct tally *tally, struct buffer *out)
{
    char *start = buffer_reserve(out, (tally->catalogue->count + 2) * NUMBER_ROOM);

    out->len += (size_t)(put_cells(tally, start) - start);
}

void tally_clear(struct tally *tally)
{
    memset(tally->counts, 0, tally->catalogue->count * sizeof *tally->counts);
    memset(tally->touched, 0, tally->catalogue->count);
}
