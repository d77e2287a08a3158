#include "common/server/metrics.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/base/number.h"
#include "common/server/routes.h"

enum { NBOUNDS = 12, MILLION = 1000000 };

static const double SCORE_BOUNDS[NBOUNDS] = {0.01, 0.05, 0.1, 0.2, 0.3, 0.4,
                                             0.5,  0.6,  0.7, 0.8, 0.9, 0.95};
static const double SECONDS_BOUNDS[NBOUNDS] = {0.0001, 0.00025, 0.001, 0.0025, 0.005, 0.01,
                                               0.025,  0.05,    0.1,   0.25,   0.8,   5};

struct histogram {
    atomic_size_t counts[NBOUNDS + 1];
    atomic_size_t millionths;
};

struct request_shard {
    _Alignas(64) atomic_size_t calls[NROUTES][NFAULTS];
    atomic_size_t posts, not_spanish;
    struct histogram seconds;
};

struct head_shard {
    _Alignas(64) struct histogram scores;
    atomic_size_t flagged;
};

struct head_counts {
    char *name;
    struct head_shard *shards;
    struct head_counts *next;
};

struct metrics *metrics_new(size_t nshards)
{
    struct metrics *metrics = allocate(1, sizeof *metrics);

    metrics->nshards = nshards;
    metrics->shards = allocate_aligned(nshards, sizeof *metrics->shards);
    return metrics;
}

void metrics_free(struct metrics *metrics)
{
    if (metrics == NULL)
        return;
    for (struct head_counts *head = metrics->heads, *next; head != NULL; head = next) {
        next = head->next;
        free(head->name);
        free(head->shards);
        free(head);
    }
    free(metrics->shards);
    free(metrics);
}

struct head_counts *metrics_head(struct metrics *metrics, const char *name)
{
    struct head_counts *head = metrics->heads;

    while (head != NULL && strcmp(head->name, name) != 0)
        head = head->next;
    if (head != NULL)
        return head;
    head = allocate(1, sizeof *head);
    head->name = string_from(span_of(name));
    head->shards = allocate_aligned(metrics->nshards, sizeof *head->shards);
    head->next = metrics->heads;
    metrics->heads = head;
    return head;
}

/* A shard has one writer, so it needs no locked instruction. */
static void add(atomic_size_t *counter, size_t amount)
{
    size_t sum = atomic_load_explicit(counter, memory_order_relaxed) + amount;

    atomic_store_explicit(counter, sum, memory_order_relaxed);
}

static void observe(struct histogram *histogram, const double *bounds, double value)
{
    size_t bucket = 0;

    while (bucket < NBOUNDS && value > bounds[bucket])
        bucket++;
    add(&histogram->counts[bucket], 1);
    add(&histogram->millionths, (size_t)lrint(value * MILLION));
}

void metrics_count_answer(struct head_counts *counts, size_t shard,
                          const struct bronca_answer *answer)
{
    observe(&counts->shards[shard].scores, SCORE_BOUNDS, answer->probability);
    add(&counts->shards[shard].flagged, answer->probabilities == NULL && answer->prediction == 1);
}

void metrics_count_post(struct metrics *metrics, size_t shard, const struct bronca_result *result)
{
    add(&metrics->shards[shard].posts, 1);
    add(&metrics->shards[shard].not_spanish, strcmp(result->note, "not_spanish") == 0);
}

void metrics_count_call(struct metrics *metrics, size_t shard, const struct call *call,
                        double seconds)
{
    add(&metrics->shards[shard].calls[call->route - ROUTES][call->fault], 1);
    if (call->nposts > 0 && call->fault == FAULT_NONE)
        observe(&metrics->shards[shard].seconds, SECONDS_BOUNDS, seconds);
}

static void merge(struct histogram *total, const struct histogram *part)
{
    for (size_t bucket = 0; bucket <= NBOUNDS; bucket++)
        add(&total->counts[bucket], part->counts[bucket]);
    add(&total->millionths, part->millionths);
}

static void put_header(struct buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP bronca_%s %s\n# TYPE bronca_%s %s\n", name, help, name, type);
}

static void put_single(struct buffer *out, const char *name, size_t value, const char *help)
{
    put_header(out, name, span_ends(span_of(name), "_total") ? "counter" : "gauge", help);
    buffer_printf(out, "bronca_%s %zu\n", name, value);
}

/* `labels` is empty, or ends in a comma. */
static void put_histogram(struct buffer *out, const char *name, const char *labels,
                          const struct histogram *histogram, const double *bounds)
{
    int bare = (int)strlen(labels) - (labels[0] != '\0');
    size_t count = 0;

    for (size_t bucket = 0; bucket <= NBOUNDS; bucket++) {
        buffer_printf(out, "bronca_%s_bucket{%sle=\"", name, labels);
        if (bucket < NBOUNDS)
            buffer_put_number(out, bounds[bucket], 6);
        else
            buffer_puts(out, "+Inf");
        buffer_printf(out, "\"} %zu\n", count += histogram->counts[bucket]);
    }
    for (int is_sum = 0; is_sum < 2; is_sum++) {
        buffer_printf(out, bare > 0 ? "bronca_%s_%s{%.*s} " : "bronca_%s_%s%.*s ", name,
                      is_sum ? "sum" : "count", bare, labels);
        buffer_put_number(out, is_sum ? (double)histogram->millionths / MILLION : (double)count, 6);
        buffer_putc(out, '\n');
    }
}

static void put_calls(const struct metrics *metrics, struct buffer *out)
{
    put_header(out, "requests_total", "counter", "Replies, by endpoint and HTTP status.");
    for (size_t route = 0; route < NROUTES; route++) {
        size_t count = 0;

        /* Faults that share a status are neighbours. */
        for (enum fault fault = 0; fault < NFAULTS; fault++) {
            for (size_t shard = 0; shard < metrics->nshards; shard++)
                count += metrics->shards[shard].calls[route][fault];
            if (fault + 1 < NFAULTS && fault_status(fault + 1) == fault_status(fault))
                continue;
            if (count > 0 || (fault == FAULT_NONE && route_exists(&ROUTES[route])))
                buffer_printf(out, "bronca_requests_total{endpoint=\"%s\",code=\"%u\"} %zu\n",
                              ROUTES[route].name, fault_status(fault), count);
            count = 0;
        }
    }
}

static void put_totals(const struct metrics *metrics, struct buffer *out)
{
    struct request_shard total = {0};

    for (size_t shard = 0; shard < metrics->nshards; shard++) {
        add(&total.posts, metrics->shards[shard].posts);
        add(&total.not_spanish, metrics->shards[shard].not_spanish);
        merge(&total.seconds, &metrics->shards[shard].seconds);
    }
    put_header(out, "request_seconds", "histogram", "From a whole request to its verdicts.");
    put_histogram(out, "request_seconds", "", &total.seconds, SECONDS_BOUNDS);
    put_single(out, "posts_total", total.posts, "Posts judged.");
    put_single(out, "not_spanish_total", total.not_spanish, "Posts in another language.");
}

static void put_label(struct buffer *out, const char *name)
{
    buffer_puts(out, "label=\"");
    for (const char *at = name[0] != '\0' ? name : "aggressive"; *at != '\0'; at++) {
        if (*at == '"' || *at == '\\' || *at == '\n')
            buffer_putc(out, '\\');
        buffer_putc(out, *at == '\n' ? 'n' : *at);
    }
    buffer_putc(out, '"');
}

static void put_heads(const struct metrics *metrics, struct buffer *out)
{
    struct buffer label = {0}, flagged = {0};

    put_header(out, "score", "histogram", "The probabilities given to posts, by label.");
    put_header(&flagged, "flagged_total", "counter", "Posts flagged, by label.");
    for (const struct head_counts *head = metrics->heads; head != NULL; head = head->next) {
        struct head_shard total = {0};

        for (size_t shard = 0; shard < metrics->nshards; shard++) {
            merge(&total.scores, &head->shards[shard].scores);
            add(&total.flagged, head->shards[shard].flagged);
        }
        label.len = 0;
        put_label(&label, head->name);
        buffer_printf(&flagged, "bronca_flagged_total{%s} %zu\n", buffer_string(&label),
                      (size_t)total.flagged);
        buffer_putc(&label, ',');
        put_histogram(out, "score", buffer_string(&label), &total.scores, SCORE_BOUNDS);
    }
    buffer_put(out, buffer_span(&flagged));
    buffer_free(&flagged);
    buffer_free(&label);
}

void metrics_put(const struct metrics *metrics, struct buffer *out)
{
    put_calls(metrics, out);
    put_totals(metrics, out);
    put_heads(metrics, out);
    put_single(out, "connections", metrics->connections, "Connections that are open.");
    put_single(out, "waiting_requests", metrics->waiting, "Requests that wait for the model.");
    put_single(out, "refused_connections_total", metrics->turned_away,
               "Connections refused because too many were open.");
    put_single(out, "slow_connections_total", metrics->cut_off,
               "Connections closed in the middle of a request or a reply, for being slow.");
    put_single(out, "reloads_total", metrics->reloads, "Reloads that took effect.");
    put_single(out, "failed_reloads_total", metrics->failed_reloads, "Reloads that did not.");
}
