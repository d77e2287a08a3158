#include "common/server/service.h"

#include <pthread.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/learning/core/moderation.h"
#include "common/server/corrections.h"
#include "common/server/keys.h"

enum { POST_WEIGHT = 32, PACE_MEMORY = 8192 /* units of weight: some sixty tweets */ };

struct desk {
    _Alignas(64) pthread_mutex_t lock;
    const struct edition *edition;
    struct bronca_context *contexts[BRONCA_SPANS + 1]; /* by their flags; opened when needed */
    const char **texts;
    size_t *lengths;
    size_t texts_capacity, lengths_capacity;
};

static void edition_close(struct edition *edition)
{
    if (edition == NULL)
        return;
    bronca_close(edition->model);
    names_free(&edition->keys);
    names_free(&edition->binary_heads);
    free(edition->head_numbers);
    free(edition->counts);
    free(edition);
}

static bool open_model(struct edition *edition, struct service *service, struct error *err)
{
    struct bronca_error error;

    if ((edition->model = bronca_open(&service->options.model, &error)) == NULL)
        return error_set(err, "%s", error.message);

    size_t nheads = bronca_head_count(edition->model);

    edition->head_numbers = allocate(nheads, sizeof *edition->head_numbers);
    edition->counts = allocate(nheads, sizeof *edition->counts);
    for (size_t head = 0; head < nheads; head++) {
        const char *name = bronca_head_name(edition->model, head);

        edition->counts[head] = metrics_head(service->metrics, name);
        if (bronca_class_count(edition->model, head) == 0)
            edition->head_numbers[names_add(&edition->binary_heads, span_of(name))] = head;
    }
    edition->is_moderation = nheads == NCATEGORIES + 1 && edition_head(edition, "") == 0;
    for (size_t c = 0; c < NCATEGORIES; c++)
        edition->is_moderation &= edition_head(edition, CATEGORY_NAMES[c]) == c + 1;
    return true;
}

static struct edition *edition_open(struct service *service, struct error *err)
{
    struct edition *edition = allocate(1, sizeof *edition);
    const char *key_file = service->options.key_file;

    if ((key_file == NULL || keys_read(&edition->keys, key_file, err))
        && open_model(edition, service, err))
        return edition;
    edition_close(edition);
    return NULL;
}

size_t edition_head(const struct edition *edition, const char *name)
{
    uint32_t found = names_find(&edition->binary_heads, span_of(name));

    return found != NAME_MISSING ? edition->head_numbers[found] : NO_HEAD;
}

/* Locks a desk, and moves it to the newest edition. */
static struct desk *take_desk(struct service *service, size_t number)
{
    struct desk *desk = &service->desks[number];

    pthread_mutex_lock(&desk->lock);
    if (desk->edition != service->edition) {
        for (size_t i = 0; i < COUNT_OF(desk->contexts); i++) {
            bronca_context_close(desk->contexts[i]);
            desk->contexts[i] = NULL;
        }
        desk->edition = service->edition;
    }
    return desk;
}

static void leave_desk(struct desk *desk)
{
    pthread_mutex_unlock(&desk->lock);
}

static void replace_edition(struct service *service, struct edition *edition)
{
    struct edition *old = atomic_exchange(&service->edition, edition);

    for (size_t desk = 0; desk < service->ndesks; desk++)
        leave_desk(take_desk(service, desk));
    edition_close(old);
}

bool service_reload(struct service *service, struct error *err)
{
    struct edition *edition = edition_open(service, err);

    if (edition != NULL)
        replace_edition(service, edition);
    return edition != NULL;
}

struct service *service_open(const struct service_options *options, size_t ndesks,
                             struct error *err)
{
    struct service *service = allocate(1, sizeof *service);

    service->options = *options;
    service->metrics = metrics_new(ndesks);
    service->desks = allocate_aligned(ndesks, sizeof *service->desks);
    service->ndesks = ndesks;
    for (size_t desk = 0; desk < ndesks; desk++)
        pthread_mutex_init(&service->desks[desk].lock, NULL);
    if (service_reload(service, err)
        && (options->corrections == NULL || corrections_check(options->corrections, err)))
        return service;
    service_close(service);
    return NULL;
}

void service_close(struct service *service)
{
    if (service == NULL)
        return;
    replace_edition(service, NULL);
    for (size_t desk = 0; desk < service->ndesks; desk++) {
        free(service->desks[desk].texts);
        free(service->desks[desk].lengths);
    }
    free(service->desks);
    metrics_free(service->metrics);
    free(service);
}

bool service_knows_key(struct service *service, size_t thread, struct span key)
{
    struct desk *desk = take_desk(service, thread);
    bool known = keys_include(&desk->edition->keys, key);

    leave_desk(desk);
    return known;
}

size_t call_weight(const struct call *call)
{
    size_t weight = 0;

    for (size_t post = 0; post < call->nposts; post++)
        weight += POST_WEIGHT + call->posts[post].len;
    return weight;
}

/* A moving average. If two threads update it at once, one of their samples is lost, no more. */
static void note_pace(struct service *service, size_t weight, double seconds)
{
    double pace = atomic_load_explicit(&service->pace, memory_order_relaxed);

    pace = (pace * PACE_MEMORY + seconds) / (double)(PACE_MEMORY + weight);
    atomic_store_explicit(&service->pace, pace, memory_order_relaxed);
}

/* Returns the context that holds the results, or NULL if the calls have no post. */
static struct bronca_context *classify(struct service *service, struct desk *desk,
                                       struct call *const *calls, size_t count)
{
    struct bronca_context **context = &desk->contexts[calls[0]->flags];
    size_t nposts = 0, weight = 0;
    struct bronca_error error;

    for (size_t i = 0; i < count; i++) {
        RESERVE(desk->texts, desk->texts_capacity, nposts + calls[i]->nposts);
        RESERVE(desk->lengths, desk->lengths_capacity, nposts + calls[i]->nposts);
        for (size_t post = 0; post < calls[i]->nposts; post++) {
            struct span text = call_text(calls[i], calls[i]->posts[post]);

            desk->texts[nposts] = text.data;
            desk->lengths[nposts++] = text.len;
        }
        weight += call_weight(calls[i]);
    }
    if (nposts == 0)
        return NULL;
    if (*context == NULL)
        *context = bronca_context_open(desk->edition->model, calls[0]->flags);

    double start = clock_seconds();

    if (!bronca_classify(*context, desk->texts, desk->lengths, nposts, &error))
        for (size_t i = 0; i < count; i++)
            call_refuse(calls[i], FAULT_INTERNAL, "%s", error.message);
    note_pace(service, weight, clock_seconds() - start);
    return *context;
}

void service_answer(struct service *service, size_t thread, struct call *const *calls, size_t count)
{
    struct desk *desk = take_desk(service, thread);
    struct findings findings = {service, desk->edition, classify(service, desk, calls, count),
                                .thread = thread};

    for (size_t i = 0; i < count; findings.first += calls[i++]->nposts)
        if (calls[i]->fault == FAULT_NONE)
            calls[i]->route->reply(calls[i], &findings);
    leave_desk(desk);
}

void findings_count(const struct findings *findings, size_t nposts)
{
    size_t nheads = bronca_head_count(findings->edition->model);

    for (size_t post = 0; post < nposts; post++) {
        const struct bronca_result *result = verdict_of(findings, post);

        metrics_count_post(findings->service->metrics, findings->thread, result);
        for (size_t head = 0; head < nheads; head++)
            metrics_count_answer(findings->edition->counts[head], findings->thread,
                                 &result->answers[head]);
    }
}
