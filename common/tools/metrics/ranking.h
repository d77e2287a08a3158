/* A stream's feature columns, ranked by information gain: see infogain(1). */
#ifndef COMMON_TOOLS_METRICS_RANKING_H
#define COMMON_TOOLS_METRICS_RANKING_H

#include "common/formats/stream/stream.h"

struct ranked_feature {
    struct span name; /* escaped, and borrowed from the stream */
    uint32_t column;
    double gain;
};

/* Best first; ties keep the order of the columns. The caller frees items. */
struct ranking {
    struct ranked_feature *items;
    size_t count;
    size_t unlabelled;
};

/* Ranks the columns that match any of the shell patterns, or with none, lf.* and emb.*. */
MUST_USE bool ranking_make(struct ranking *ranking, struct stream *in, char *const *patterns,
                           size_t npatterns, struct error *err);

/* Both append the first `top` features, or all if it is 0. */
void ranking_put_table(const struct ranking *ranking, size_t top, struct buffer *out);
void ranking_put_chart(const struct ranking *ranking, size_t top, size_t width, struct buffer *out);

#endif
