#include "common/base/random.h"
#include "common/formats/stream/escape.h"
#include "common/formats/stream/stream.h"
#include "tests/unit/support.h"

static void assert_refused(const char *input, const char *message)
{
    struct error err = {0};
    struct stream *in = stream_open(scratch_file(span_of(input)), NULL, &err);

    while (in != NULL && stream_next(in, &err))
        continue;
    assert_says(&err, message);
    stream_close(in);
}

static void refuses_broken_streams(void **state)
{
    (void)state;
    assert_refused("", ":1: the input is empty");
    assert_refused("a\tb\n1\t2\n3\n", ":3: 1 field, but the header has 2");
    assert_refused("a\tb\n1\t2\t3\n", ":2: 3 fields, but the header has 2");
    assert_refused("a\tb\n1\t2", ":2: the last line has no newline");
    assert_refused("a\tb\n1\t2\n\\!embed", "because embed failed");
    assert_refused("\\!normalize", "because normalize failed");
    assert_refused("a\ta\n", "two columns are named \"a\"");
    assert_refused("\xFF\xFEx\n", "not UTF-8");
}

static void ignores_an_editors_marks(void **state)
{
    struct error err = {0};
    struct stream *in =
        stream_open(scratch_file(SPAN("\xEF\xBB\xBFid\tx\r\n7\t0\r\n")), NULL, &err);

    (void)state;
    assert_int_equal(stream_column(in, "id"), 0);
    assert_int_equal(stream_column(in, "x"), 1);
    assert_true(stream_next(in, &err));
    assert_span(in->cells[1], "0");
    stream_close(in);
}

static const char *random_cell(struct random *random)
{
    static const char *const cells[] = {
        "0",
        "0",
        "0",
        "0",
        "0",
        "",
        "0.5",
        "7",
        "00",
        "10",
        "a cell so long that it covers the whole of one 64-byte block and runs on into the next 0"};

    return cells[random_below(random, COUNT_OF(cells))];
}

static void splits_any_table_into_its_cells(void **state)
{
    enum { ROWS = 60 };

    (void)state;
    for (uint32_t width = 1; width < 200; width += 7) {
        struct random writing = {width}, reading = {width};
        struct buffer table = {0};
        struct error err = {0};

        for (uint32_t i = 0; i < width; i++)
            buffer_printf(&table, "c%u%c", i, i + 1 < width ? '\t' : '\n');
        for (uint32_t i = 1; i <= width * ROWS; i++)
            buffer_printf(&table, "%s%c", random_cell(&writing), i % width != 0 ? '\t' : '\n');
        struct stream *in = stream_open(scratch_file(buffer_span(&table)), NULL, &err);

        while (stream_next(in, &err)) {
            size_t nonzero = 0;

            for (uint32_t column = 0; column < width; column++) {
                assert_span(in->cells[column], random_cell(&reading));
                if (!span_is(in->cells[column], "0"))
                    assert_int_equal(in->nonzero[nonzero++], column);
            }
            assert_int_equal(in->nnonzero, nonzero);
        }
        assert_false(error_is_set(&err));
        assert_int_equal(in->line_number, ROWS + 1);
        stream_close(in);
        buffer_free(&table);
    }
}

static void any_text_survives_a_cell(void **state)
{
    struct random random = {1};
    struct buffer cell = {0}, scratch = {0};
    char text[80];

    (void)state;
    for (int trial = 0; trial < 5000; trial++) {
        struct span original = {text, random_below(&random, sizeof text)};

        for (size_t i = 0; i < original.len; i++)
            text[i] = random_below(&random, 20) > 0 ? 'n' : "\t\n\r\\t"[random_below(&random, 6)];
        cell.len = 0;
        cell_put(&cell, original);
        for (size_t i = 0; i < cell.len; i++)
            assert_false(is_ascii_space(cell.data[i]));
        assert_true(span_equal(cell_text(buffer_span(&cell), &scratch), original));
    }
    buffer_free(&cell);
    buffer_free(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_broken_streams),
        cmocka_unit_test(ignores_an_editors_marks),
        cmocka_unit_test(splits_any_table_into_its_cells),
        cmocka_unit_test(any_text_survives_a_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
