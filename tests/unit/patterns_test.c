#include "common/base/patterns.h"
#include "tests/unit/support.h"

static const char *const NAMES[] = {
    "lf.feelings.insult", "lf.word.verb.past", "lf.word.verbs", "emb.0", "emb.12", "size, in words",
};

/* A 1 or a 0 for each of NAMES, or the error's message. */
static void assert_keeps(char *select, char *exclude, const char *expected)
{
    struct selection selection = {{&select, select != NULL}, {&exclude, exclude != NULL}};
    struct names names = {0};
    struct error err = {0};
    bool kept[COUNT_OF(NAMES)];

    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        names_add(&names, span_of(NAMES[i]));
    if (selection_mark(&selection, &names, kept, &err))
        for (size_t i = 0; i < COUNT_OF(NAMES); i++)
            assert_int_equal(kept[i] ? '1' : '0', expected[i]);
    else
        assert_says(&err, expected);
    names_free(&names);
}

static void matches_names_and_their_starts(void **state)
{
    (void)state;
    assert_keeps(NULL, NULL, "111111");
    assert_keeps("*", NULL, "111111");
    assert_keeps("feelings", NULL, "100000");
    assert_keeps("lf.word.verb", NULL, "010000");
    assert_keeps("*.verb.*, emb", NULL, "010110");
    assert_keeps("*f*", NULL, "100000");
    assert_keeps("*.word.*", NULL, "011000");
    assert_keeps("emb.?", NULL, "000100");
    assert_keeps("size, in words", NULL, "000001");
    assert_keeps(NULL, "lf.*", "000111");
    assert_keeps("lf", "word.verbs", "110000");
}

static void refuses_a_pattern_that_matches_nothing(void **state)
{
    (void)state;
    assert_keeps("word,feel", NULL, "no feature matches \"feel\"");
    assert_keeps(NULL, "lf.emb", "no feature matches \"lf.emb\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_names_and_their_starts),
        cmocka_unit_test(refuses_a_pattern_that_matches_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
