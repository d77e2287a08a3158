/* Our own endpoints: /v1/classify, which gives all that the model says, /health and /metrics. */
#include "common/base/utf8.h"
#include "common/server/routes.h"
#include "common/server/service.h"

bool native_read(struct call *call, const struct json *request)
{
    const struct json *text = json_member(request, "text");
    const struct json *texts = json_member(request, "texts");

    if ((text == NULL) == (texts == NULL))
        return call_refuse(call, FAULT_INVALID, "give either text, a string, or texts, a list");
    if (json_flag(json_member(request, "explain"), false))
        call->flags = BRONCA_EXPLAIN;
    else if (json_flag(json_member(request, "spans"), false))
        call->flags = BRONCA_SPANS;
    return text != NULL ? call_add_posts(call, text, "text") : call_add_posts(call, texts, "texts");
}

static void put_classes(struct call *call, const struct bronca_model *model, size_t head,
                        const struct bronca_answer *answer)
{
    reply_string(call,
                 "\"prediction\":", span_of(bronca_class_name(model, head, answer->prediction)));
    buffer_puts(&call->reply, ",\"probabilities\":{");
    for (size_t k = 0; k < bronca_class_count(model, head); k++) {
        reply_next(call);
        reply_string(call, "", span_of(bronca_class_name(model, head, k)));
        reply_score(call, ":", answer->probabilities[k]);
    }
    buffer_putc(&call->reply, '}');
}

static void put_reasons(struct call *call, const struct bronca_answer *answer)
{
    buffer_puts(&call->reply, ",\"reasons\":[");
    for (size_t i = 0; i < answer->nreasons; i++) {
        const struct bronca_reason *reason = &answer->reasons[i];

        reply_next(call);
        reply_string(call, reason->is_word ? "{\"word\":" : "{\"feature\":", span_of(reason->name));
        reply_score(call, ",\"weight\":", reason->weight);
        buffer_putc(&call->reply, '}');
    }
    buffer_putc(&call->reply, ']');
}

static void put_answer(struct call *call, const struct bronca_model *model, size_t head,
                       const struct bronca_answer *answer)
{
    if (answer->probabilities != NULL)
        put_classes(call, model, head, answer);
    else
        reply_integer(call, "\"prediction\":", answer->prediction);
    reply_score(call, ",\"probability\":", answer->probability);
    if (call->flags == BRONCA_EXPLAIN)
        put_reasons(call, answer);
}

/* The library counts bytes, and the reply code points, as the programs do. */
static void put_spans(struct call *call, const struct bronca_model *model, struct span post,
                      const struct bronca_result *result)
{
    size_t at = 0, start = 0;

    buffer_puts(&call->reply, ",\"spans\":[");
    for (size_t i = 0; i < result->nspans; i++) {
        const struct bronca_span *span = &result->spans[i];
        struct span words = {post.data + span->start, span->end - span->start};

        start += utf8_length(span_between(post.data + at, words.data));
        at = span->start;
        reply_next(call);
        reply_integer(call, "{\"start\":", start);
        reply_integer(call, ",\"end\":", start + utf8_length(words));
        reply_string(call, ",\"label\":", span_of(bronca_head_name(model, span->head)));
        reply_string(call, ",\"text\":", words);
        buffer_putc(&call->reply, '}');
    }
    buffer_putc(&call->reply, ']');
}

static void put_result(struct call *call, const struct findings *findings, size_t post)
{
    const struct bronca_model *model = findings->edition->model;
    const struct bronca_result *result = verdict_of(findings, post);
    bool has_verdict = bronca_head_name(model, 0)[0] == '\0';

    buffer_putc(&call->reply, '{');
    if (has_verdict)
        put_answer(call, model, 0, &result->answers[0]);
    reply_next(call);
    reply_string(call, "\"note\":", span_of(result->note));
    if (findings->edition->is_moderation)
        reply_score(call, ",\"severity\":", result->severity);
    if (findings->edition->is_moderation && call->flags != 0)
        put_spans(call, model, call_text(call, call->posts[post]), result);
    buffer_puts(&call->reply, ",\"labels\":{");
    for (size_t head = has_verdict; head < bronca_head_count(model); head++) {
        reply_next(call);
        reply_string(call, "", span_of(bronca_head_name(model, head)));
        buffer_puts(&call->reply, ":{");
        put_answer(call, model, head, &result->answers[head]);
        buffer_putc(&call->reply, '}');
    }
    buffer_puts(&call->reply, "}}");
}

bool native_reply(struct call *call, const struct findings *findings)
{
    buffer_puts(&call->reply, "{\"results\":[");
    for (size_t post = 0; post < call->nposts; post++) {
        reply_next(call);
        put_result(call, findings, post);
    }
    buffer_puts(&call->reply, "]}\n");
    findings_count(findings, call->nposts);
    return true;
}

bool native_health(struct call *call, const struct findings *findings)
{
    const struct bronca_model *model = findings->edition->model;

    buffer_puts(&call->reply, "{\"status\":\"ok\",\"version\":\"" VERSION "\",\"labels\":[");
    for (size_t head = 0; head < bronca_head_count(model); head++) {
        if (bronca_head_name(model, head)[0] == '\0')
            continue;
        reply_next(call);
        reply_string(call, "", span_of(bronca_head_name(model, head)));
    }
    buffer_puts(&call->reply, "]}\n");
    return true;
}

bool native_metrics(struct call *call, const struct findings *findings)
{
    metrics_put(findings->service->metrics, &call->reply);
    return true;
}

void native_refuse(struct call *call, struct span message, struct span subject)
{
    (void)subject;
    reply_integer(call, "{\"error\":{\"code\":", fault_status(call->fault));
    reply_string(call, ",\"message\":", message);
    buffer_puts(&call->reply, "}}\n");
}
