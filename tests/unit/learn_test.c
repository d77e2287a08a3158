#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/learning/core/calibration.h"
#include "common/learning/core/folds.h"
#include "common/learning/core/scaling.h"
#include "common/learning/core/words.h"
#include "tests/unit/support.h"

static struct stream *stream_of(struct span text)
{
    struct error err = {0};
    struct stream *in = stream_open(scratch_file(text), NULL, &err);

    assert_non_null(in);
    return in;
}

static struct examples examples_of(struct span text, const char *group)
{
    struct stream *in = stream_of(text);
    struct examples examples;
    struct error err = {0};

    assert_true(examples_open(&examples, in, NULL, group, &err));
    while (examples_next(&examples, in, &err))
        continue;
    assert_string_equal(err.message, "");
    stream_close(in);
    return examples;
}

/* Texts and threads are drawn from pools of the given sizes, so small pools give repeats. */
static struct examples random_examples(uint64_t seed, size_t ntexts, size_t nthreads)
{
    struct random random = {seed};
    struct buffer text = {0};

    buffer_puts(&text, "label\ttext\tthread\n");
    for (size_t row = 0; row < 203; row++)
        buffer_printf(&text, "%d\tt%zu\tg%zu\n", random_unit(&random) < 0.2,
                      random_below(&random, ntexts), random_below(&random, nthreads));

    struct examples examples = examples_of(buffer_span(&text), "thread");

    buffer_free(&text);
    return examples;
}

static void folds_share_out_each_class_evenly(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct examples examples = random_examples(seed, SIZE_MAX, SIZE_MAX);
        struct subset all = examples_all(&examples), training, held_out;
        struct error err = {0};
        struct folds folds;

        assert_true(folds_make(&folds, &examples, all, 10, seed, &err));
        for (size_t fold = 0; fold < 10; fold++) {
            folds_split(&folds, fold, &training, &held_out);
            assert_int_equal(training.count + held_out.count, 203);
            assert_in_range(held_out.count, 19, 22);
            assert_in_range(examples_count_aggressive(&examples, held_out),
                            examples.naggressive / 10, examples.naggressive / 10 + 1);
            free(training.rows);
            free(held_out.rows);
        }
        folds_free(&folds);
        free(all.rows);
        examples_free(&examples);
    }
}

static void folds_never_part_a_text_or_a_group(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct examples examples = random_examples(seed, 400, 300);
        struct subset all = examples_all(&examples);
        const struct example *items = examples.items;
        struct error err = {0};
        struct folds folds;

        assert_true(folds_make(&folds, &examples, all, 5, seed, &err));
        for (size_t a = 0; a < all.count; a++)
            for (size_t b = 0; b < a; b++)
                if (items[a].text_key == items[b].text_key
                    || items[a].group_key == items[b].group_key)
                    assert_int_equal(folds.fold_of[a], folds.fold_of[b]);
        folds_free(&folds);
        free(all.rows);
        examples_free(&examples);
    }
}

static void scaling_sees_only_training_rows_and_keeps_zeros(void **state)
{
    struct examples examples = examples_of(SPAN("label\tlf.rare\temb.a\tlf.fixed\n"
                                                "1\t16\t1\t7\n0\t0\t3\t7\n1\t900\t900\t900\n"),
                                           NULL);
    struct subset first_two = {(uint32_t[]){0, 1}, 2};
    struct scale *gentle = scaling_fit(&examples, first_two, SCALING_GENTLE);
    struct scale *standard = scaling_fit(&examples, first_two, SCALING_STANDARD);
    float row[3];

    (void)state;
    scaling_fill(gentle, 3, examples_features(&examples, 0), row);
    assert_true(row[0] == 1 && row[1] == -1 && row[2] == 0);
    scaling_fill(gentle, 3, examples_features(&examples, 1), row);
    assert_true(row[0] == 0 && row[1] == 1 && row[2] == 0);
    scaling_fill(standard, 3, examples_features(&examples, 1), row);
    assert_true(row[0] == -1 && row[1] == 1 && row[2] == 0);
    free(gentle);
    free(standard);
    examples_free(&examples);
}

static void calibration_recovers_the_sigmoid_behind_the_labels(void **state)
{
    enum { COUNT = 20000 };
    const struct calibration truth = {.slope = 3, .intercept = -1};
    struct outcome *outcomes = allocate(COUNT, sizeof *outcomes);
    struct random random = {1};

    (void)state;
    for (size_t i = 0; i < COUNT; i++) {
        outcomes[i].score = 4 * random_unit(&random) - 2.5;
        outcomes[i].aggressive =
            random_unit(&random) < calibration_probability(&truth, outcomes[i].score);
    }
    struct calibration fit = calibration_fit(outcomes, COUNT);

    assert_float_equal(fit.slope, 3, 0.15);
    assert_float_equal(fit.intercept, -1, 0.1);
    assert_float_equal(fit.threshold, 0.42, 0.02);
    free(outcomes);
}

static void calibration_stays_sound_on_awkward_scores(void **state)
{
    const struct outcome awkward[][4] = {
        {{-1, false}, {-1, false}, {1, true}, {1, true}},
        {{1, false}, {1, false}, {-1, true}, {-1, true}},
        {{0, false}, {0, false}, {0, true}, {0, true}},
        {{1e30, false}, {-1e30, false}, {1e30, true}, {5, true}},
        {{1, true}, {2, true}, {3, true}, {4, true}},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(awkward); i++) {
        struct calibration fit = calibration_fit(awkward[i], 4);

        assert_true(calibration_is_sound(&fit));
    }
}

static void words_come_from_text_or_columns_and_can_be_recalled(void **state)
{
    struct stream *in =
        stream_of(SPAN("text\ttok.word\n¡ÑOÑO @ana!\\nhttp://a.mx/b\t a  b\\\\ \n"));
    struct words words, recalled = {0};
    struct held_words held = {0};
    struct error err = {0};

    (void)state;
    assert_true(stream_next(in, &err));
    assert_true(words_bind(&words, WORDS_FROM_UMUSTATS, 0, in, &err));
    assert_true(words_read(&words, in, &err));
    assert_int_equal(words.count, 2);
    assert_span(words.layers[LAYER_WORD][1], "b\\");
    words_free(&words);
    assert_true(words_bind(&words, WORDS_FROM_TEXT, 0, in, &err));
    assert_true(words_read(&words, in, &err));
    words_hold(&held, &words);
    words_recall(&recalled, &held, 0);
    assert_int_equal(recalled.count, 5);
    assert_span(recalled.layers[LAYER_WORD][1], "ñoño");
    assert_span(recalled.layers[LAYER_WORD][2], "@user");
    assert_span(recalled.layers[LAYER_WORD][4], "<link>");
    assert_span(recalled.layers[LAYER_RAW][2], "@ana");
    held_words_free(&held);
    words_free(&recalled);
    words_free(&words);
    stream_close(in);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folds_share_out_each_class_evenly),
        cmocka_unit_test(folds_never_part_a_text_or_a_group),
        cmocka_unit_test(scaling_sees_only_training_rows_and_keeps_zeros),
        cmocka_unit_test(calibration_recovers_the_sigmoid_behind_the_labels),
        cmocka_unit_test(calibration_stays_sound_on_awkward_scores),
        cmocka_unit_test(words_come_from_text_or_columns_and_can_be_recalled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
