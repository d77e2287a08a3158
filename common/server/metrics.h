/* Counters in Prometheus's text format. Each thread adds to a shard of its own, so that counting
 * costs no contention, and any thread may read them all. They hold no text of a client's. */
#ifndef COMMON_SERVER_METRICS_H
#define COMMON_SERVER_METRICS_H

#include <stdatomic.h>

#include "common/server/call.h"

/* The counts for one head of a model. They last through reloads. */
struct head_counts;

struct metrics {
    atomic_size_t connections, waiting; /* now */
    atomic_size_t turned_away, cut_off; /* connections */
    atomic_size_t reloads, failed_reloads;

    size_t nshards;
    struct request_shard *shards;
    struct head_counts *_Atomic heads;
};

struct metrics *metrics_new(size_t nshards);

/* Accepts NULL. */
void metrics_free(struct metrics *metrics);

/* Finds or adds them. Only one thread may call this. */
struct head_counts *metrics_head(struct metrics *metrics, const char *name);

void metrics_count_answer(struct head_counts *counts, size_t shard,
                          const struct bronca_answer *answer);
void metrics_count_post(struct metrics *metrics, size_t shard, const struct bronca_result *result);
void metrics_count_call(struct metrics *metrics, size_t shard, const struct call *call,
                        double seconds);

void metrics_put(const struct metrics *metrics, struct buffer *out);

#endif
