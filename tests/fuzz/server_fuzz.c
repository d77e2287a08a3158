/* A request's body, through every route that reads one, to the reply. */
#include "common/base/utf8.h"
#include "common/server/limits.h"
#include "common/server/routes.h"
#include "common/server/service.h"
#include "tests/fuzz/support.h"

/* The parser and the call are reused, as the server's are: one request must not upset the next. */
static struct service *service;
static struct json_parser *parser, *checker;
static struct call call;

static void check_reply(void)
{
    struct error err;
    const struct json *reply = json_parse(checker, buffer_span(&call.reply), &err);

    fuzz_require(reply != NULL && utf8_valid_prefix(buffer_span(&call.reply)) == call.reply.len);
    fuzz_require((json_member(reply, "error") != NULL) == (call.fault != FAULT_NONE));
    fuzz_require(call.fault == FAULT_NONE || fault_status(call.fault) == 400);
    if (json_member(reply, "results") != NULL)
        fuzz_require(json_length(json_member(reply, "results")) == call.nposts);
}

static void try_route(const struct route *route, const uint8_t *data, size_t size)
{
    struct error err;

    call_reset(&call);
    call.route = route;
    buffer_append(&call.body, data, size);
    if (call_read(&call, parser))
        service_answer(service, 0, &(struct call *){&call}, 1);
    check_reply();
    fuzz_require(json_parse(parser, SPAN("{}"), &err) != NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct service_options options = {.model.fast = true, .corrections = fuzz_path("", 0)};
    struct error err;

    if (service == NULL) {
        service = service_open(&options, 1, &err);
        parser = json_parser_new(MAX_BODY_VALUES);
        checker = json_parser_new(SIZE_MAX);
        fuzz_require(service != NULL);
    }
    service->options = options;
    for (const struct route *route = ROUTES; route_exists(route); route++)
        if (route->read != NULL)
            try_route(route, data, size);
    return 0;
}
