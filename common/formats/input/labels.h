/* The user's labels as the stream's 1, 0 or nothing, from a column or from a file of their own. */
#ifndef COMMON_FORMATS_INPUT_LABELS_H
#define COMMON_FORMATS_INPUT_LABELS_H

#include "common/bytes/lines.h"
#include "common/formats/input/options.h"
#include "common/formats/stream/stream.h"

struct label_count {
    enum label label;
    size_t rows;
};

struct labeller {
    const char *positive;
    bool optional;
    struct names values; /* the first ones seen, with --positive */
    struct label_count *counts;
    size_t capacity;
    size_t uncounted;
    struct lines file;
    size_t nread;
};

MUST_USE bool labels_open(struct labeller *labels, const struct input_options *options,
                          struct output *tied, struct error *err);

/* Accepts one that failed to open. */
void labels_close(struct labeller *labels);

/* The next value in the file of labels, valid until the next call. A blank text may outlast it. */
MUST_USE bool labels_read(struct labeller *labels, bool blank_text, struct span *value,
                          struct error *err);

/* "1", "0" or "". A value that is not understood comes back as it is: that stops no predictor,
 * and a learner refuses it by name. */
struct span labels_translate(struct labeller *labels, struct span value);

/* Checks that no label is left over, and shows the tally that --positive asks for. */
MUST_USE bool labels_finish(struct labeller *labels, struct error *err);

#endif
