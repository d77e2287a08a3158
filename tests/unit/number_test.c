#include <math.h>
#include <stdlib.h>

#include "common/base/number.h"
#include "common/base/random.h"
#include "tests/unit/support.h"

static void assert_formats(double value, int decimals, const char *expected)
{
    char text[NUMBER_ROOM];

    assert_span(span_between(text, format_number(text, value, decimals)), expected);
}

static void formats_briefly(void **state)
{
    (void)state;
    assert_formats(2.5, 4, "2.5");
    assert_formats(100, 2, "100");
    assert_formats(-0.001, 2, "0");
    assert_formats(-9.999, 2, "-10");
    assert_formats(0.000000001, 9, "0.000000001");
    assert_formats(1e20, 2, "1e+20");
    assert_formats(NAN, 2, "0");
    assert_formats(-INFINITY, 2, "-3.4028234e+38");
}

static void refuses_what_is_not_a_decimal(void **state)
{
    static const char *const refused[] = {"",     "-",     ".",    "0,5", "nan", "inf",
                                          "1e99", "0x1p3", "1.2.", " 1",  "1e"};
    double value = 0;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(parse_number(span_of(refused[i]), &value));
    assert_true(parse_number(SPAN("-2.5e-1"), &value) && value == -0.25);
}

static void round_trips_as_strtod_would(void **state)
{
    struct random random = {1};

    (void)state;
    for (int trial = 0; trial < 100000; trial++) {
        double value = (random_unit(&random) - 0.5) * pow(10, (double)random_below(&random, 9) - 3);
        int decimals = (int)random_below(&random, NUMBER_MAX_DECIMALS + 1);
        char text[NUMBER_ROOM];
        double parsed = 0;

        *format_number(text, value, decimals) = '\0';
        assert_true(parse_number(span_of(text), &parsed));
        assert_true(parsed == strtod(text, NULL));
        assert_true(fabs(parsed - value) <= 0.51 * pow(10, -decimals));
    }
}

static void padding_changes_no_parse(void **state)
{
    static const char alphabet[] = "0123456789012345..-e,/:\xFF";
    struct random random = {1};

    (void)state;
    for (int trial = 0; trial < 200000; trial++) {
        char bytes[20];
        struct span text = {bytes, random_below(&random, 12)};
        double plain = 0, padded = 0;

        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = alphabet[random_below(&random, sizeof alphabet)];
        assert_int_equal(parse_number(text, &plain), parse_padded_number(text, &padded));
        assert_true(plain == padded);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(padding_changes_no_parse),
        cmocka_unit_test(formats_briefly),
        cmocka_unit_test(refuses_what_is_not_a_decimal),
        cmocka_unit_test(round_trips_as_strtod_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
