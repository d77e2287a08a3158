/* umustats over a stream. */
#ifndef COMMON_STAGES_ANNOTATE_H
#define COMMON_STAGES_ANNOTATE_H

#include "common/bytes/output.h"
#include "common/language/features/extractor.h"

enum annotation {
    ANNOTATE_FEATURES, /* each row, with lf.* and tok.* added */
    ANNOTATE_TOKENS,   /* a row for each token */
    ANNOTATE_MATCHES,  /* a row for each feature that some words are behind */
};

/* Reads standard input. */
MUST_USE bool annotate_stream(const struct extractor *extractor, enum annotation annotation,
                              struct output *out, struct error *err);

#endif
