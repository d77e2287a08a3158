/* Adds a verdict to each row, for every learner. */
#ifndef COMMON_STAGES_PREDICT_H
#define COMMON_STAGES_PREDICT_H

#include "common/formats/stream/verdict_writer.h"
#include "common/language/features/extractor.h"

/* Reads the stream on standard input. nthreads 0 means one a core. */
MUST_USE bool predict_stream(const struct model *model, const struct verdict_options *options,
                             size_t nthreads, struct output *out, struct error *err);

/* Takes the rows that `produce` writes, as normalize does, and analyses their texts in memory,
 * with an extractor that post_maker_check has passed. With the ready task, a terminal gets only the
 * flagged posts and a count, unless the options ask for more. */
MUST_USE bool predict_texts(const struct model *model, const struct extractor *extractor,
                            bool (*produce)(void *context, struct output *rows, struct error *err),
                            void *context, const struct verdict_options *options,
                            struct output *out, struct error *err);

#endif
