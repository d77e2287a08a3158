/* umustats over a stream. */
#ifndef COMMON_STAGES_ANNOTATE_H
#define COMMON_STAGES_ANNOTATE_H

#include "common/bytes/output.h"
#include "common/formats/stream/stream.h"
#include "common/language/features/extractor.h"

enum view {
    VIEW_FEATURES, /* each row, with lf.* and tok.* added */
    VIEW_TOKENS,   /* a row for each token */
    VIEW_MATCHES,  /* a row for each feature that some words are behind */
};

MUST_USE bool annotate(struct extractor *extractor, struct stream *in, enum view view,
                       struct output *out, struct error *err);

/* The pieces, which live in views.c. */

extern const char *const TOKEN_COLUMNS[5];
extern const char TOKENS_HEADER[], MATCHES_HEADER[];

/* Appends a tab and a cell for each of TOKEN_COLUMNS. */
void put_token_cells(struct buffer *out, const struct post *post);

/* These append whole rows, each opening with the cell `id`. */
void put_token_rows(struct buffer *out, struct span id, const struct post *post);
void put_match_rows(struct buffer *out, struct span id, struct tally *tally);

#endif
