/* The parts of broncad that need no socket. */
#include "common/server/address.h"
#include "common/server/backlog.h"
#include "common/server/routes.h"
#include "tests/unit/support.h"

static void only_loopback_goes_without_a_key(void **state)
{
    static const char *const loopback[] = {"127.0.0.1:80", "127.9.9.9:0", "localhost:80",
                                           "[::1]:80",     ":80",         "80"};
    static const char *const others[] = {"0.0.0.0:80",   "[::]:80",          "192.0.2.1:80",
                                         "128.0.0.1:80", "[2001:db8::1]:80", "[::ffff:0.0.0.0]:80",
                                         "1.0.0.127:80"};
    struct address address;
    struct error err;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(loopback); i++)
        assert_true(address_read(loopback[i], false, &address, &err));
    assert_string_equal(address_name(&address).text, "127.0.0.1:80");
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_false(address_read(others[i], false, &address, &err));
        assert_non_null(strstr(err.message, "clients need a key"));
        assert_true(address_read(others[i], true, &address, &err));
        assert_string_equal(address_name(&address).text, others[i]);
    }
}

static void what_is_no_address_is_refused(void **state)
{
    static const char *const texts[] = {
        "",      "127.0.0.1", "127.0.0.1:", "127.0.0.1:-1",        "::1:80",
        "[]:80", "[:80",      "0:80",       "localhost.example:80"};
    struct address address;
    struct error err;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(address_read(texts[i], true, &address, &err));
}

enum { NCALLS = 12 };

struct bench {
    struct service *service;
    struct call calls[NCALLS];
    struct ticket tickets[NCALLS];
    bool done[NCALLS];
};

static void mark_done(void *flag)
{
    *(bool *)flag = true;
}

static void prepare(struct bench *bench, size_t i)
{
    static const char *const posts[] = {"eres un idiota", "buenos días", "te voy a matar"};
    struct call *call = &bench->calls[i];

    call_reset(call);
    call->route = route_find("/v1/classify");
    call->flags = i % 5 == 4 ? BRONCA_EXPLAIN : 0;
    for (size_t k = 0; k <= i % 4; k++)
        call_add_post(call, call_keep(call, span_of(posts[(i + k) % COUNT_OF(posts)])));
    bench->tickets[i] = (struct ticket){call, mark_done, .owner = &bench->done[i]};
}

static void bench_open(struct bench *bench)
{
    struct error err;

    *bench = (struct bench){
        .service = service_open(&(struct service_options){.model.fast = true}, 1, &err)};
    assert_non_null(bench->service);
    for (size_t i = 0; i < NCALLS; i++)
        prepare(bench, i);
}

static void bench_close(struct bench *bench)
{
    for (size_t i = 0; i < NCALLS; i++)
        call_free(&bench->calls[i]);
    service_close(bench->service);
}

static void calls_in_one_batch_get_their_own_replies(void **state)
{
    struct bench bench;
    struct backlog backlog;
    struct buffer batched = {0};

    (void)state;
    bench_open(&bench);
    backlog_open(&backlog, bench.service, 1, 3600);
    for (size_t i = 0; i < NCALLS; i++)
        backlog_add(&backlog, &bench.tickets[i]);
    backlog_close(&backlog);
    backlog_serve(&backlog, 0);
    for (size_t i = 0; i < NCALLS; i++) {
        struct call *call = &bench.calls[i];

        assert_true(bench.done[i] && call->fault == FAULT_NONE);
        batched.len = 0;
        buffer_put(&batched, buffer_span(&call->reply));
        prepare(&bench, i);
        service_answer(bench.service, 0, &call, 1);
        assert_string_equal(buffer_string(&batched), buffer_string(&call->reply));
    }
    buffer_free(&batched);
    bench_close(&bench);
}

static void a_call_that_would_wait_too_long_is_refused_at_once(void **state)
{
    struct bench bench;
    struct backlog backlog;

    (void)state;
    bench_open(&bench);
    bench.service->pace = 1;
    backlog_open(&backlog, bench.service, 1, (double)call_weight(&bench.calls[0]) + 1);
    for (size_t i = 0; i < NCALLS; i++) {
        assert_false(backlog_is_needless(&backlog, &bench.calls[i]));
        backlog_add(&backlog, &bench.tickets[i]);
        assert_int_equal(bench.done[i], i >= 2);
        assert_int_equal(bench.calls[i].fault, i >= 2 ? FAULT_BUSY : FAULT_NONE);
    }
    bench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_loopback_goes_without_a_key),
        cmocka_unit_test(what_is_no_address_is_refused),
        cmocka_unit_test(calls_in_one_batch_get_their_own_replies),
        cmocka_unit_test(a_call_that_would_wait_too_long_is_refused_at_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
