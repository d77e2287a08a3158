#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/formats/stream/conveyor.h"
#include "tests/unit/support.h"

enum { NROWS = 3000 };

/* Answers each row with its line number, and refuses one that says "bad". */
static bool number_rows(void *worker, struct stream *rows, struct buffer *out, struct error *err)
{
    (void)worker;
    while (stream_next(rows, err)) {
        if (span_is(rows->line, "bad"))
            return error_at(err, NULL, 0, "bad line %zu", rows->line_number);
        buffer_printf(out, "%zu %zu\n", rows->line_number, rows->line.len);
    }
    return !error_is_set(err);
}

static bool start(struct stage *stage, const struct stream *in, struct output *out,
                  struct error *err)
{
    (void)stage;
    buffer_put(&out->pending, names_get(&in->columns, 0));
    return output_end_row(out, err);
}

static void *open_worker(const struct stage *stage)
{
    return allocate(1, sizeof *stage);
}

struct trial {
    struct outlet outlet;
    struct buffer received, expected;
    struct random random;
    size_t bad_line;
};

static bool receive(struct outlet *outlet, struct span records, bool idle, struct error *err)
{
    (void)idle, (void)err;
    buffer_put(&((struct trial *)outlet)->received, records);
    return true;
}

static bool produce(void *context, struct output *rows, struct error *err)
{
    struct trial *trial = context;
    bool ok = true;

    buffer_puts(&rows->pending, "header\n");
    buffer_puts(&trial->expected, "header\n");
    for (size_t line = 2; ok && line < NROWS; line++) {
        int len = line == 700 ? 2 << 20 : (int)random_below(&trial->random, 400);
        bool bad = line == trial->bad_line || line == trial->bad_line + 40;

        buffer_printf(&rows->pending, "%*s", bad ? 0 : len, bad ? "bad" : "");
        if (line < trial->bad_line)
            buffer_printf(&trial->expected, "%zu %d\n", line, len);
        ok = output_end_row(rows, err);
        if (!ok || random_below(&trial->random, 500) != 0)
            continue;
        /* Once the input is idle, all of it must have been answered. */
        ok = output_flush(rows, err);
        assert_int_equal(trial->received.len, trial->expected.len);
    }
    return ok;
}

static void rows_come_out_in_order_up_to_the_first_bad_one(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 16; seed++) {
        struct trial trial = {
            {receive}, .random = {seed}, .bad_line = NROWS - seed % 2 * 150 * seed};
        struct stage stage = {1 + 5 * seed, start, open_worker, free, number_rows};
        struct output out = {.fd = -1, .outlet = &trial.outlet};
        struct error err = {0};
        char *message = string_printf("bad line %zu", trial.bad_line);
        bool ok = convey_output(&stage, produce, &trial, 1 + seed / 2, &out, &err);

        assert_int_equal(ok, trial.bad_line == NROWS);
        assert_string_equal(err.message, ok ? "" : message);
        assert_span(buffer_span(&trial.received), buffer_string(&trial.expected));
        buffer_free(&trial.received);
        buffer_free(&trial.expected);
        buffer_free(&out.pending);
        free(message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_come_out_in_order_up_to_the_first_bad_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
