/* The user's labels as the stream has them. A column whose values all mean yes or no, or lie
 * between 0 and 1, becomes numbers; any other holds the names of classes, which stay as written.
 * "NO" could be either, so rows are held back from the first such value until the column has shown
 * which. */
#ifndef COMMON_FORMATS_INPUT_LABELS_H
#define COMMON_FORMATS_INPUT_LABELS_H

#include "common/base/names.h"
#include "common/bytes/output.h"
#include "common/bytes/spool.h"

enum meaning {
    MEANS_NOTHING,  /* unknown */
    MEANS_ITSELF,   /* 0, 1 or 0.25, in any column */
    MEANS_NO,       /* in a binary column */
    MEANS_YES,      /* the same */
    MEANS_FRACTION, /* 0,25, the same */
    MEANS_CLASS,
};

struct label_count {
    enum meaning meaning;
    size_t rows;
};

struct label_tally {
    uint32_t column; /* of the output */
    bool has_classes, has_words;
    struct names values; /* the first ones seen */
    struct label_count *counts;
    size_t capacity, uncounted;

    /* In the current row. */
    uint32_t value;
    enum meaning meaning;
};

/* Zeroed but for the first two, it is ready. */
struct labeller {
    const char *positive;
    bool optional;
    struct label_tally *columns;
    size_t count, capacity;
    bool holds_rows;
    struct spool held;
};

/* Finds the label columns among those of the output. */
void labeller_start(struct labeller *labeller, const struct names *columns);

/* What to write for a value in column number `which` of ours. */
struct span labeller_spell(struct labeller *labeller, size_t which, struct span value);

/* Commits the row that starts at `start` in `out`, or takes it away to be written later.
 * `has_labels` says that it is a good row, and that each label in it was spelt. */
MUST_USE bool labeller_end_row(struct labeller *labeller, struct output *out, size_t start,
                               bool has_labels, struct error *err);

/* Writes the rows that are still held, and says what the user should check. */
MUST_USE bool labeller_finish(struct labeller *labeller, const struct names *columns,
                              struct output *out, struct error *err);

void labeller_free(struct labeller *labeller);

/* Spreadsheets in Spanish write 1.0 as 1,0. */
bool parse_label_number(struct span value, double *number);

#endif
