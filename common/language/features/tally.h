/* One post's counts, by column, and how they become features. */
#ifndef COMMON_LANGUAGE_FEATURES_TALLY_H
#define COMMON_LANGUAGE_FEATURES_TALLY_H

#include "common/language/analysis/parse.h"
#include "common/language/features/catalogue.h"

/* The terms behind one count, for --matches. */
struct match {
    size_t column;
    const struct term *first, *last;
};

/* The columns that may not be zero, in order, with their values rounded to `decimals`. */
struct measures {
    uint16_t *columns;
    double *values;
    size_t count;
    int decimals;
};

struct tally {
    const struct catalogue *catalogue;
    uint32_t *counts; /* a VALUE is kept here as an int32_t, in hundredths */
    char *touched;    /* 1 where the count may not be 0 */
    uint8_t *units;
    size_t totals[COUNT]; /* by unit, what the rates are per */

    bool keeps_matches;
    struct match *matches;
    size_t nmatches, matches_capacity;

    struct measures measures;
};

void tally_start(struct tally *tally, const struct catalogue *catalogue, bool keeps_matches);
void tally_finish(struct tally *tally);

void tally_keep_match(struct tally *tally, size_t column, const struct term *first,
                      const struct term *last);

void tally_swap_matches(struct tally *a, struct tally *b);

static inline void tally_add_column(struct tally *tally, size_t column, size_t amount)
{
    tally->counts[column] += amount;
    tally->touched[column] = 1;
}

/* For what no particular words are behind. */
static inline void tally_add(struct tally *tally, enum feature feature, size_t amount)
{
    tally_add_column(tally, tally->catalogue->column_of[feature], amount);
}

static inline void tally_set_value(struct tally *tally, enum feature feature, double value)
{
    const double limit = 2e7;

    value = value > limit ? limit : value < -limit ? -limit : value;
    tally_add(tally, feature, (uint32_t)(int32_t)(100 * value + (value < 0 ? -0.5 : 0.5)));
}

/* Counts the terms from first to last as one. */
static inline void tally_span(struct tally *tally, size_t feature, const struct term *first,
                              const struct term *last)
{
    size_t column = tally->catalogue->column_of[feature];

    tally_add_column(tally, column, 1);
    if (tally->keeps_matches)
        tally_keep_match(tally, column, first, last);
}

static inline void tally_term(struct tally *tally, size_t feature, const struct term *term)
{
    tally_span(tally, feature, term, term);
}

/* Turns the counts into the tally's measures, and clears them. */
void tally_measure(struct tally *tally);

#endif
