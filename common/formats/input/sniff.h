/* Tells bare texts, tables and JSON Lines apart, and finds a table's header. It waits for the
 * first line only; the lines after it are evidence if they have already arrived. */
#ifndef COMMON_FORMATS_INPUT_SNIFF_H
#define COMMON_FORMATS_INPUT_SNIFF_H

#include "common/formats/input/cells.h"
#include "common/formats/input/options.h"

/* A header may have this many lines above it that are not blank. */
enum { MAX_TITLE_LINES = 10 };

struct input_shape {
    enum input_format format; /* never INPUT_AUTO */
    char delimiter;
    bool padded; /* the header has a space after each delimiter */
    bool has_header;
    size_t start;  /* of the header, or else of the first row */
    size_t unseen; /* with guessed bare texts, the first line that was not there to judge */
    bool doubtful; /* a lone word was taken for a header, though it might be a text */
};

/* Takes nothing from `in`. Fails if the evidence points two ways. */
MUST_USE bool sniff(struct input_shape *shape, struct lines *in,
                    const struct input_options *options, struct error *err);

/* Whether a line that came too late for sniff would have changed its mind. */
bool sniff_objects_to(struct lines *in, struct line line, const struct input_options *options);

#endif
