/* Passes a stream's rows through a stage in blocks, on all the cores, and writes what it makes of
 * them in order. A live feed is answered at once, and by the calling thread. */
#ifndef COMMON_FORMATS_STREAM_CONVEYOR_H
#define COMMON_FORMATS_STREAM_CONVEYOR_H

#include "common/bytes/output.h"
#include "common/formats/stream/stream.h"

/* The first member of each stage's own struct. What it makes of a row must depend on that row
 * alone, so that the number of threads never shows. */
struct stage {
    size_t block_rows; /* a good amount of work to hand to a thread */

    /* Finds the columns, and writes the header. The stream outlives the workers. */
    bool (*start)(struct stage *stage, const struct stream *in, struct output *out,
                  struct error *err);

    void *(*open_worker)(const struct stage *stage);
    void (*close_worker)(void *worker);

    /* Reads the rows to their end. After a bad one, leaves in `out` only the answers before it. */
    bool (*run)(void *worker, struct stream *rows, struct buffer *out, struct error *err);
};

/* nthreads 0 means one a core. */
MUST_USE bool convey_stream(struct stage *stage, struct stream *in, size_t nthreads,
                            struct output *out, struct error *err);

/* The same for a stream that `produce` writes in this process, header and all. */
MUST_USE bool convey_output(struct stage *stage,
                            bool (*produce)(void *context, struct output *rows, struct error *err),
                            void *context, size_t nthreads, struct output *out, struct error *err);

#endif
