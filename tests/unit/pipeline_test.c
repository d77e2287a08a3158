#include <stdio.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/tools/pipeline/script.h"
#include "tests/unit/support.h"

#define HEAD "version: 1\nstages:\n- run: normalize\n"
#define LEARNER "- {train: svmtrain, predict: svmpredict}\n"

static struct pipeline *load(struct span text, struct error *err)
{
    return pipeline_load(scratch_file(text), &(struct overrides){0}, err);
}

static void assert_refused(const char *text, const char *message)
{
    struct error err = {0};

    assert_null(load(span_of(text), &err));
    assert_says(&err, message);
}

/* Stored files must go on opening, so this text may never be edited. */
static void reads_all_of_version_1(void **state)
{
    struct error err = {0};
    struct pipeline *pipeline = load(SPAN("\xEF\xBB\xBF# comment\r\n"
                                          "version: 1\r\n"
                                          "description: todo\r\n"
                                          "folds: 5\r\n"
                                          "seed: 0\r\n"
                                          "stages:\r\n"
                                          "  - run: normalize\r\n"
                                          "  - run: [embed, $v, $$v]\r\n"
                                          "  - name: mine\r\n"
                                          "    train: svmtrain\r\n"
                                          "    options: {a: true, b: False, c: 'true', d: $v}\r\n"
                                          "    predict: svmpredict\r\n"
                                          "    predict-options: {threshold: 0.5}\r\n"
                                          "files: {v: /a b.vec}"),
                                     &err);

    (void)state;
    assert_non_null(pipeline);
    assert_true(pipeline->nfolds == 5 && pipeline->seed == 0);
    assert_true(pipeline->first_learner == 2 && pipeline->nlearners == 1);
    assert_string_equal(pipeline->stages[1].main.words.items[1], "/a b.vec");
    assert_string_equal(pipeline->stages[1].main.words.items[2], "$v");

    const struct setting *options = pipeline->stages[2].main.options.items;

    assert_int_equal(options[0].kind, SETTING_ON);
    assert_int_equal(options[1].kind, SETTING_OFF);
    assert_int_equal(options[2].kind, SETTING_VALUE);
    assert_string_equal(options[3].value, "/a b.vec");
    assert_string_equal(pipeline->stages[2].predict.options.items[0].value, "0.5");
    pipeline_free(pipeline);
}

static void refuses_mistakes_with_their_line(void **state)
{
    static const char *const cases[][2] = {
        {"", ":1: found nothing; write a pipeline"},
        {"stages: []", ":1: no version"},
        {"version: 99\nnew: key", ":1: format version 99, but this program reads up to version 1"},
        {HEAD LEARNER "fold: 3", ":5: unknown key \"fold\"; the keys here are version,"},
        {HEAD LEARNER "folds: 2.5", ":5: found \"2.5\"; write a whole number from 2"},
        {HEAD LEARNER "version: 1", ":5: a second \"version\""},
        {HEAD LEARNER "---\n" HEAD, ":5: a second document"},
        {HEAD "  option: {}", ":4: unknown key \"option\""},
        {HEAD "  options: {a: 1, a: 2}", ":4: a second \"a\""},
        {HEAD "  options: {--a: 1}", ":4: \"--a\" is not a name"},
        {HEAD "  options: {a: }", ":4: \"a\" has no value"},
        {HEAD "  name: ../x", ":4: \"../x\" is not a name"},
        {HEAD "- umustats", ":4: found \"umustats\"; write a stage such as"},
        {HEAD "- run: []", ":4: found nothing; write a program"},
        {HEAD "- run: [[[[[a]]]]]", ":4: found a list; write a single argument"},
        {HEAD "- run: &a x\n- run: *a", ":5: an alias"},
        {HEAD "- run: \"a\\0b\"", ":4: a value holds a NUL"},
        {HEAD "- run: [embed, $v]\n" LEARNER, ":4: unknown file \"$v\""},
        {HEAD "- run: [embed, $v]\n" LEARNER "files: {v: }", ":4: \"$v\" has no path"},
        {HEAD "- train: svmtrain", ":4: neither a filter nor a learner"},
        {HEAD "- {run: a, train: b, predict: c}", ":4: neither a filter nor a learner"},
        {HEAD "\t- run: a", ":4: not valid YAML"},
        {HEAD "# canci\xF3n\n", ":4: not valid YAML"},
        {HEAD, "no stage learns"},
        {"version: 1\nstages:\n" LEARNER, ":3: the first stage must read the input"},
        {HEAD LEARNER "- run: a\n" LEARNER, ":6: a filter stands between two learners"},
        {HEAD LEARNER LEARNER, ":5: nothing merges"},
        {HEAD LEARNER LEARNER "- run: ensemble", ":4: one of several learners"},
        {HEAD "  name: a\n- {name: a, train: b, predict: c}", ":5: a second stage named \"a\""},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void refuses_what_is_past_the_limits(void **state)
{
    struct buffer text = {0};

    (void)state;
    buffer_puts(&text, HEAD);
    for (size_t i = 0; i < PIPELINE_MAX_STAGES; i++)
        buffer_puts(&text, "- run: a\n");
    assert_refused(buffer_string(&text), "over 64 stages");
    while (text.len <= PIPELINE_MAX_BYTES)
        buffer_putc(&text, '[');
    assert_refused(buffer_string(&text), "over 64 KiB");
    buffer_free(&text);
}

static void a_shell_reads_any_quoted_word_back(void **state)
{
    static const char alphabet[] = "ab0 \t\n'\"\\$`!*?[]{}()<>|&;#~=%-/\xC3\xB1";
    struct random random = {1};
    struct buffer command = {0}, expected = {0};
    char printed[8192];

    (void)state;
    buffer_puts(&command, "printf '%s,'");
    for (int trial = 0; trial < 500; trial++) {
        char word[8] = "";

        for (size_t i = random_below(&random, sizeof word); i-- > 0;)
            word[i] = alphabet[random_below(&random, sizeof alphabet - 1)];
        buffer_putc(&command, ' ');
        script_put_word(&command, word);
        buffer_printf(&expected, "%s,", word);
    }

    FILE *shell = popen(buffer_string(&command), "r");

    assert_non_null(shell);
    assert_span((struct span){printed, fread(printed, 1, sizeof printed, shell)},
                buffer_string(&expected));
    assert_int_equal(pclose(shell), 0);
    buffer_free(&command);
    buffer_free(&expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_all_of_version_1),
        cmocka_unit_test(refuses_mistakes_with_their_line),
        cmocka_unit_test(refuses_what_is_past_the_limits),
        cmocka_unit_test(a_shell_reads_any_quoted_word_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
