#include "common/language/features/tally.h"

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
        .measures = {.columns = allocate(slots, sizeof(uint16_t)),
                     .values = allocate(slots, sizeof(double))},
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
    free(tally->measures.columns);
    free(tally->measures.values);
}

void tally_keep_match(struct tally *tally, size_t column, const struct term *first,
                      const struct term *last)
{
    if (column == tally->catalogue->count)
        return;
    RESERVE(tally->matches, tally->matches_capacity, tally->nmatches + 1);
    tally->matches[tally->nmatches++] = (struct match){column, first, last};
}

void tally_swap_matches(struct tally *a, struct tally *b)
{
    struct tally old = *a;

    a->matches = b->matches;
    a->nmatches = b->nmatches;
    a->matches_capacity = b->matches_capacity;
    b->matches = old.matches;
    b->nmatches = old.nmatches;
    b->matches_capacity = old.matches_capacity;
}

/* Rounds as the stream would, so that a post is the same whether or not it has been through one. */
static double round_as_written(double value, int decimals)
{
    char text[NUMBER_ROOM];

    return parse_number(span_between(text, format_number(text, value, decimals)), &value) ? value
                                                                                          : 0;
}

VECTORISED static void measure_touched(struct tally *tally, const double *in_hundredths)
{
    const size_t ncolumns = tally->catalogue->count;
    const int decimals = tally->measures.decimals;
    const uint64_t usual_below = decimals == 2 ? 100000 : 0;
    const uint8_t *units = tally->units;
    uint32_t *counts = tally->counts;
    uint16_t *columns = tally->measures.columns;
    double *values = tally->measures.values;
    size_t count = 0;

    tally->touched[ncolumns] = 0;
    for (size_t base = 0; base < ncolumns; base += BYTEMASK_WIDTH) {
        for (uint64_t left = bytemask(tally->touched + base, 1); left != 0; left &= left - 1) {
            size_t column = base + (size_t)__builtin_ctzll(left);
            double hundredths = (int32_t)counts[column] * in_hundredths[units[column]];
            int64_t rounded = (int64_t)(2 * hundredths + 1) >> 1;

            columns[count] = (uint16_t)column;
            values[count++] = (uint64_t)rounded < usual_below
                ? (double)rounded / 100
                : round_as_written(hundredths / 100, decimals);
            counts[column] = 0;
        }
        memset(tally->touched + base, 0, BYTEMASK_WIDTH);
    }
    tally->measures.count = count;
}

void tally_measure(struct tally *tally)
{
    double in_hundredths[] = {[COUNT] = 100, [VALUE] = 1};

    for (size_t unit = 0; unit < COUNT; unit++)
        in_hundredths[unit] = 1e4 / (double)(tally->totals[unit] > 0 ? tally->totals[unit] : 1);
    /* Two decimals tell apart the rates of any tweet. A long text needs more to show one hit. */
    tally->measures.decimals = tally->totals[PER_CHARACTER] > 2000 ? 6 : 2;
    measure_touched(tally, in_hundredths);
}
