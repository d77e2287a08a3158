#include "common/server/call.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/base/memory.h"
#include "common/base/number.h"
#include "common/base/quote.h"
#include "common/base/utf8.h"
#include "common/learning/core/result.h"
#include "common/server/limits.h"

unsigned fault_status(enum fault fault)
{
    static const unsigned statuses[NFAULTS] = {
        [FAULT_NONE] = 200,   [FAULT_KEY] = 401,       [FAULT_BROWSER] = 403,  [FAULT_PATH] = 404,
        [FAULT_METHOD] = 405, [FAULT_TOO_LARGE] = 413, [FAULT_INTERNAL] = 500, [FAULT_BUSY] = 503,
    };

    return statuses[fault] != 0 ? statuses[fault] : 400;
}

void call_free(struct call *call)
{
    buffer_free(&call->body);
    buffer_free(&call->strings);
    buffer_free(&call->reply);
    free(call->posts);
    free(call->attributes);
    *call = (struct call){0};
}

size_t call_size(const struct call *call)
{
    return call->body.capacity + call->strings.capacity + call->reply.capacity
        + call->posts_capacity * sizeof *call->posts;
}

void call_reset(struct call *call)
{
    if (call_size(call) > USUAL_CALL_BYTES)
        call_free(call);
    call->body.len = call->strings.len = call->reply.len = 0;
    call->nposts = call->nattributes = call->token.len = 0;
    call->flags = 0;
    call->drop_unsupported = false;
    call->fault = FAULT_NONE;
}

bool call_read(struct call *call, struct json_parser *parser)
{
    struct span body = without_byte_order_mark(buffer_span(&call->body));
    struct error reason;

    if (call->route->read == NULL)
        return true;

    const struct json *request = json_parse(parser, body, &reason);

    if (request == NULL)
        return call_refuse(call, FAULT_INVALID, "%s", reason.message);
    if (request->kind != JSON_OBJECT)
        return call_refuse(call, FAULT_INVALID, "the body must be a JSON object");
    return call->route->read(call, request);
}

static void refuse(struct call *call, enum fault fault, struct span subject, const char *format,
                   va_list args)
{
    struct error raw, printable;

    /* A message may quote the request, and the reply must be UTF-8 all the same. */
    vsnprintf(raw.message, sizeof raw.message, format, args);
    error_format(&printable, NULL, 0, "%s", raw.message);
    call->fault = fault;
    call->reply.len = 0;
    call->route->refuse(call, span_of(printable.message), subject);
}

bool call_refuse(struct call *call, enum fault fault, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    refuse(call, fault, SPAN(""), format, args);
    va_end(args);
    return false;
}

bool call_refuse_for(struct call *call, enum fault fault, struct span subject, const char *format,
                     ...)
{
    va_list args;

    va_start(args, format);
    refuse(call, fault, subject, format, args);
    va_end(args);
    return false;
}

bool call_check_text(struct call *call, const struct json *value, const char *field)
{
    struct span subject = span_of(field);

    if (!json_is(value, JSON_STRING))
        return call_refuse_for(call, FAULT_INVALID, subject, "%s must be a string", field);
    if (value->text.len > MAX_POST_BYTES)
        return call_refuse_for(call, FAULT_TOO_LONG, subject,
                               "%s has %zu bytes, and the limit is %d; split it", field,
                               value->text.len, MAX_POST_BYTES);
    if (utf8_valid_prefix(value->text) < value->text.len)
        return call_refuse_for(call, FAULT_INVALID, subject,
                               "%s is not UTF-8, from byte %zu; convert it first", field,
                               utf8_valid_prefix(value->text));
    return true;
}

struct extent call_keep(struct call *call, struct span text)
{
    buffer_put(&call->strings, text);
    return (struct extent){call->strings.len - text.len, text.len};
}

void call_add_post(struct call *call, struct extent post)
{
    RESERVE(call->posts, call->posts_capacity, call->nposts + 1);
    call->posts[call->nposts++] = post;
}

static bool add_string(struct call *call, const struct json *value, const char *field)
{
    if (call->nposts == MAX_POSTS)
        return call_refuse_for(call, FAULT_INVALID, span_of(field),
                               "%s has over %d posts; send them in several requests", field,
                               MAX_POSTS);
    if (!call_check_text(call, value, field))
        return false;
    call_add_post(call, call_keep(call, value->text));
    return true;
}

bool call_add_posts(struct call *call, const struct json *value, const char *field)
{
    if (json_is(value, JSON_STRING))
        return add_string(call, value, field);
    if (!json_is(value, JSON_ARRAY))
        return call_refuse_for(call, FAULT_INVALID, span_of(field),
                               "%s must be a string or a list of strings", field);
    FOR_EACH_CHILD (item, value)
        if (!add_string(call, item, field))
            return false;
    return true;
}

void reply_string(struct call *call, const char *before, struct span value)
{
    buffer_puts(&call->reply, before);
    quote_json(&call->reply, value);
}

void reply_integer(struct call *call, const char *before, size_t value)
{
    buffer_puts(&call->reply, before);
    buffer_put_integer(&call->reply, value);
}

void reply_score(struct call *call, const char *before, double value)
{
    buffer_puts(&call->reply, before);
    buffer_put_number(&call->reply, value, SCORE_DECIMALS);
}

void reply_next(struct call *call)
{
    char last = call->reply.data[call->reply.len - 1];

    if (last != '{' && last != '[')
        buffer_putc(&call->reply, ',');
}
