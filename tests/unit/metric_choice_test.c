#include <math.h>

#include "common/learning/core/metric.h"
#include "tests/unit/support.h"

/* The fourth class is neither a label nor a prediction, and the third is never predicted. */
static const double CLASSES[] = {5, 1, 0, 0, 2, 3, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0};
static const double BINARY[] = {6, 1, 2, 3};

/* NaN if the metric is refused. */
static double value_of(const char *text, bool binary, struct error *err)
{
    struct names classes = {0};
    struct metric metric;

    for (struct span rest = binary ? SPAN("") : SPAN("NO NOE OFP OFG"); rest.len > 0;)
        names_add(&classes, span_cut(&rest, ' '));

    bool ok = metric_parse(text, &metric, err) && metric_bind(&metric, &classes, err);

    names_free(&classes);
    return ok ? metric_value(&metric, binary ? BINARY : CLASSES, binary ? 2 : 4) : NAN;
}

static void gives_each_metric(void **state)
{
    static const struct {
        const char *text;
        bool binary;
        double value;
    } cases[] = {
        {NULL, true, 6.0 / 9},         {"f1", true, 6.0 / 9},
        {"f1:0", true, 12.0 / 15},     {"macro-f1", true, (6.0 / 9 + 12.0 / 15) / 2},
        {"accuracy", true, 9.0 / 12},  {NULL, false, (10.0 / 14 + 6.0 / 10) / 3},
        {"f1:NOE", false, 6.0 / 10},   {"f1:OFG", false, 0},
        {"accuracy", false, 8.0 / 13},
    };
    struct error err = {0};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_true(fabs(value_of(cases[i].text, cases[i].binary, &err) - cases[i].value) < 1e-12);
}

static void refuses_what_the_head_lacks(void **state)
{
    struct error err[4] = {0};

    (void)state;
    assert_true(isnan(value_of("auc", true, &err[0])));
    assert_says(&err[0], "not \"auc\"");
    assert_true(isnan(value_of("f1:NO", true, &err[1])));
    assert_says(&err[1], "the labels are 0 and 1");
    assert_true(isnan(value_of("f1", false, &err[2])));
    assert_says(&err[2], "f1:NO");
    assert_true(isnan(value_of("f1:no", false, &err[3])));
    assert_says(&err[3], "\"no\", which is not a class");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_each_metric),
        cmocka_unit_test(refuses_what_the_head_lacks),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
