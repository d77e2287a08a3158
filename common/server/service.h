/* The model at work, and its replacement while it works.
 *
 * An edition is all that one loading read: the model, its rules and the keys. Each thread has a
 * desk, with its contexts for one edition, and holds the desk's lock while it uses them. A reload
 * opens a new edition, moves each desk to it between two calls, and then closes the old one. */
#ifndef COMMON_SERVER_SERVICE_H
#define COMMON_SERVER_SERVICE_H

#include "common/base/names.h"
#include "common/server/metrics.h"

#define NO_HEAD SIZE_MAX

struct service_options {
    struct bronca_options model;
    const char *key_file;    /* NULL: no key is asked for */
    const char *corrections; /* NULL: they are refused */
    bool drop_unsupported;
};

struct edition {
    struct bronca_model *model;
    struct names keys;
    struct names binary_heads;
    size_t *head_numbers;        /* of those */
    struct head_counts **counts; /* by head */
    bool is_moderation;          /* it has the ready models' heads, so severity and spans */
};

struct service {
    struct service_options options;
    struct metrics *metrics;
    struct edition *_Atomic edition;
    struct desk *desks;
    size_t ndesks;
    _Atomic double pace; /* the seconds that a unit of call_weight has lately taken */
};

/* Threads are numbered from 0, and each has a desk and a shard of the metrics.
 * Returns NULL on failure. */
struct service *service_open(const struct service_options *options, size_t ndesks,
                             struct error *err);

/* Accepts NULL. */
void service_close(struct service *service);

/* On failure nothing changes. One thread at a time may call it. */
MUST_USE bool service_reload(struct service *service, struct error *err);

bool service_knows_key(struct service *service, size_t thread, struct span key);

/* Judges the calls' posts as one batch, and writes their replies. They must agree in `flags`. */
void service_answer(struct service *service, size_t thread, struct call *const *calls,
                    size_t count);

/* Roughly in proportion to the model's work: a short post costs more than its bytes. */
size_t call_weight(const struct call *call);

/* The number of the binary head that has this name, or NO_HEAD. */
size_t edition_head(const struct edition *edition, const char *name);

/* Adds the call's first `nposts` posts to the metrics. */
void findings_count(const struct findings *findings, size_t nposts);

#endif
