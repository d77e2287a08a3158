/* OpenAI's moderation API: /v1/moderations. */
#include <stdatomic.h>
#include <time.h>

#include "common/server/limits.h"
#include "common/server/routes.h"
#include "common/server/service.h"

/* Clients need every name. The ready models have the heads of the first three. They judge threats
 * and sexual harassment, but not the depiction of violence or sex that OpenAI's names stand for. */
static const struct {
    const char *key, *head;
} NAMES[] = {
    {"\"harassment\":", ""},
    {"\"harassment/threatening\":", "threat"},
    {"\"hate\":", "identity"},
    {"\"hate/threatening\":", "hate_threatening"},
    {"\"illicit\":", "illicit"},
    {"\"illicit/violent\":", "illicit_violent"},
    {"\"self-harm\":", "self_harm"},
    {"\"self-harm/instructions\":", "self_harm_instructions"},
    {"\"self-harm/intent\":", "self_harm_intent"},
    {"\"sexual\":", "sexually_explicit"},
    {"\"sexual/minors\":", "sexual_minors"},
    {"\"violence\":", "violence"},
    {"\"violence/graphic\":", "violence_graphic"},
};

enum { NNAMES = COUNT_OF(NAMES) };

/* Typed parts are one post, a part on each line. An image is refused, lest it pass for checked. */
static bool read_parts(struct call *call, const struct json *parts)
{
    FOR_EACH_CHILD (part, parts) {
        const struct json *text = json_member(part, "text");

        if (strcmp(json_string(json_member(part, "type"), ""), "text") != 0)
            return call_refuse_for(call, FAULT_INVALID, SPAN("input"),
                                   "only parts of the type \"text\" can be judged");
        if (!call_check_text(call, text, "input.text"))
            return false;
        call_keep(call, part > parts + 1 ? SPAN("\n") : SPAN(""));
        call_keep(call, text->text);
    }
    if (call->strings.len > MAX_POST_BYTES)
        return call_refuse_for(call, FAULT_TOO_LONG, SPAN("input"),
                               "the parts of input have over %d bytes; split them", MAX_POST_BYTES);
    call_add_post(call, (struct extent){0, call->strings.len});
    return true;
}

bool openai_read(struct call *call, const struct json *request)
{
    const struct json *input = json_member(request, "input");

    if (json_is(json_item(input, 0), JSON_OBJECT))
        return read_parts(call, input);
    return call_add_posts(call, input, "input");
}

static bool is_flagged(const struct bronca_result *result, size_t head)
{
    return head != NO_HEAD && result->answers[head].prediction == 1;
}

static void put_key(struct call *call, size_t category)
{
    reply_next(call);
    buffer_puts(&call->reply, NAMES[category].key);
}

static void put_result(struct call *call, const struct bronca_result *result, const size_t *heads)
{
    bool any = false;

    reply_next(call);
    buffer_puts(&call->reply, "{\"categories\":{");
    for (size_t c = 0; c < NNAMES; c++) {
        any |= is_flagged(result, heads[c]);
        put_key(call, c);
        buffer_puts(&call->reply, is_flagged(result, heads[c]) ? "true" : "false");
    }
    buffer_puts(&call->reply, "},\"category_scores\":{");
    for (size_t c = 0; c < NNAMES; c++) {
        put_key(call, c);
        reply_score(call, "", heads[c] != NO_HEAD ? result->answers[heads[c]].probability : 0);
    }
    buffer_puts(&call->reply, "},\"category_applied_input_types\":{");
    for (size_t c = 0; c < NNAMES; c++) {
        put_key(call, c);
        buffer_puts(&call->reply, heads[c] != NO_HEAD ? "[\"text\"]" : "[]");
    }
    /* Where the model has a verdict of its own, that is the flag, as at every other door. */
    buffer_puts(&call->reply,
                (heads[0] != NO_HEAD ? is_flagged(result, heads[0]) : any)
                    ? "},\"flagged\":true}"
                    : "},\"flagged\":false}");
}

bool openai_reply(struct call *call, const struct findings *findings)
{
    static atomic_size_t nreplies;
    size_t heads[NNAMES];
    bool any = false;

    for (size_t c = 0; c < NNAMES; c++) {
        heads[c] = edition_head(findings->edition, NAMES[c].head);
        any |= heads[c] != NO_HEAD;
    }
    if (!any)
        return call_refuse(call, FAULT_NOT_JUDGED,
                           "this model judges none of OpenAI's categories; use /v1/classify");
    reply_integer(call, "{\"id\":\"modr-", (size_t)time(NULL));
    reply_integer(call, "-", ++nreplies);
    buffer_puts(&call->reply, "\",\"model\":\"bronca-" VERSION "\",\"results\":[");
    for (size_t post = 0; post < call->nposts; post++)
        put_result(call, verdict_of(findings, post), heads);
    buffer_puts(&call->reply, "]}\n");
    findings_count(findings, call->nposts);
    return true;
}

void openai_refuse(struct call *call, struct span message, struct span subject)
{
    bool is_ours = fault_status(call->fault) >= 500;

    reply_string(call, "{\"error\":{\"message\":", message);
    reply_string(call, ",\"type\":", span_of(is_ours ? "server_error" : "invalid_request_error"));
    if (subject.len > 0)
        reply_string(call, ",\"param\":", subject);
    else
        buffer_puts(&call->reply, ",\"param\":null");
    buffer_puts(&call->reply,
                call->fault == FAULT_KEY ? ",\"code\":\"invalid_api_key\"}}\n"
                                         : ",\"code\":null}}\n");
}
