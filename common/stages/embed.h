/* Adds each row's sentence vector to a stream, as the columns emb.FINGERPRINT.WORDS.N. Models
 * bind columns by name, so they refuse vectors or words other than those they were trained on. */
#ifndef COMMON_STAGES_EMBED_H
#define COMMON_STAGES_EMBED_H

#include "common/bytes/output.h"
#include "common/formats/stream/stream.h"
#include "common/learning/vectors/vectors.h"

/* The words are those that learners see, unless `split` names a column to cut at white space. */
MUST_USE bool embed_stream(struct stream *in, const struct vectors *vectors, const char *split,
                           struct output *out, struct error *err);

#endif
