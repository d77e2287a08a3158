/* A stream's feature columns, ranked by information gain: see infogain(1). */
#ifndef COMMON_TOOLS_METRICS_RANKING_H
#define COMMON_TOOLS_METRICS_RANKING_H

#include "common/base/patterns.h"
#include "common/formats/stream/stream.h"

struct ranked_feature {
    struct span name; /* escaped, and borrowed from the stream */
    uint32_t column;
    double gain;         /* about label or, without that column, the mean of `gains` */
    const double *gains; /* one a label column */
};

/* Best first; ties keep the order of the columns. */
struct ranking {
    struct ranked_feature *items;
    size_t count;
    size_t unlabelled;
    struct names suffixes; /* of the label columns: see label_suffixes */
    double *gains;
};

/* Ranks the selected columns, or with no patterns to select, lf.* and emb.*. `label` is the only
 * one to measure against, or NULL. The ranking needs freeing either way. */
MUST_USE bool ranking_make(struct ranking *ranking, struct stream *in,
                           const struct selection *selection, const char *label, struct error *err);

void ranking_free(struct ranking *ranking);

/* Both append the first `top` features, or all if it is 0. */
void ranking_put_table(const struct ranking *ranking, size_t top, struct buffer *out);
void ranking_put_chart(const struct ranking *ranking, size_t top, size_t width, struct buffer *out);

#endif
