/* What every predictor writes: the input's columns, less the features, and then a result. See
 * bronca-stream(5). Once open, a writer may be shared between threads. */
#ifndef COMMON_FORMATS_STREAM_VERDICT_WRITER_H
#define COMMON_FORMATS_STREAM_VERDICT_WRITER_H

#include "common/formats/stream/relay.h"
#include "common/learning/core/classifier.h"

struct verdict_options {
    const char *prefix;
    bool keep_features;
    bool no_header;
    bool mask;
    struct classifier_options classifier;
};

#define VERDICT_DEFAULTS                                                                           \
    {                                                                                              \
        .prefix = "", .classifier = CLASSIFIER_DEFAULTS                                            \
    }

struct verdict_writer {
    const struct verdict_options *options;
    struct relay relay; /* for the cells that are passed on */
    const struct task *task;
    bool with_folds, moderates;
    size_t ncells; /* of a result */
};

/* Chooses the columns to pass on. The options are borrowed. The writer needs closing either way. */
MUST_USE bool verdict_writer_open(struct verdict_writer *writer, const struct stream *in,
                                  const struct verdict_options *options, struct error *err);

/* Writes the header, unless the options say not to. The task is borrowed. `before`, which may be
 * NULL, names columns that the caller adds ahead of the result. */
MUST_USE bool verdict_writer_start(struct verdict_writer *writer, const struct stream *in,
                                   const struct task *task, const struct names *before,
                                   struct output *out, struct error *err);

/* Appends a tab and a cell for each added column. `fold` counts from 1, if there are folds. The
 * post is read only for its marks. */
void verdict_put(const struct verdict_writer *writer, const struct post *post,
                 const struct result *result, size_t fold, struct buffer *out);

/* Accepts a zeroed struct. */
void verdict_writer_close(struct verdict_writer *writer);

#endif
