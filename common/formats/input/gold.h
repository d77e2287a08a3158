/* Labels in a file of their own: one a line, in the order of the texts, or a table with ids. */
#ifndef COMMON_FORMATS_INPUT_GOLD_H
#define COMMON_FORMATS_INPUT_GOLD_H

#include "common/formats/records/reader.h"

/* A zeroed struct is closed. */
struct gold {
    struct input *in;
    struct names columns; /* as the output names them */
    struct span *labels;  /* the current text's, one a column */

    /* One a line. */
    enum record_status ahead; /* of the last line read */
    bool is_ahead;            /* and that line is yet to be given */
    size_t nread;

    /* By id. */
    bool by_id;
    struct names ids, values;
    uint32_t *table; /* [id][column], numbers of values */
    size_t capacity;
    bool *used;
    size_t nused, nunlabelled;
};

/* `options` are the user's, with labels_path set. */
MUST_USE bool gold_open(struct gold *gold, const struct input_options *options, struct output *tied,
                        struct error *err);

/* Sets `labels` for the next text, which is blank or has this id. */
MUST_USE bool gold_find(struct gold *gold, struct span id, bool blank_text, struct error *err);

/* Checks that the labels were those of these texts. */
MUST_USE bool gold_finish(struct gold *gold, struct error *err);

/* Accepts one that failed to open. */
void gold_close(struct gold *gold);

#endif
