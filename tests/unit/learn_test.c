#include "common/base/hash.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/formats/stream/label_reader.h"
#include "common/formats/stream/post_reader.h"
#include "common/language/posts.h"
#include "common/learning/core/calibration.h"
#include "common/learning/core/folds.h"
#include "common/learning/core/scaling.h"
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
    struct examples examples = {0};
    struct error err = {0};
    struct post_reader reader;
    struct label_reader labels;
    bool labelled;

    feature_names_from(in, &examples.feature_names);
    assert_true(post_reader_open(
        &reader, &(struct needs){.features = examples.feature_names, .tokens = TOKENS_NONE}, in,
        &err));
    assert_true(label_reader_open(&labels, in, NULL, NULL, &err));
    while (stream_next(in, &err) && label_read_row(&labels, in, &labelled, &err)
           && post_read_row(&reader, in, &err))
        examples_add(&examples, reader.post.features, hash_span(in->cells[1]),
                     group != NULL ? hash_span(in->cells[stream_column(in, group)]) : 0);
    assert_true(label_reader_finish(&labels, in, &examples, &err));
    label_reader_close(&labels);
    post_reader_close(&reader);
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
        size_t share = examples_count_positive(&examples, all, 0) / 10;
        struct error err = {0};
        struct folds folds;

        assert_true(folds_make(&folds, &examples, all, 10, seed, &err));
        for (size_t fold = 0; fold < 10; fold++) {
            folds_split(&folds, fold, &training, &held_out);
            assert_int_equal(training.count + held_out.count, 203);
            assert_in_range(held_out.count, 19, 22);
            assert_in_range(examples_count_positive(&examples, held_out, 0), share, share + 1);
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

/* One head, with a place for each row's targets and scores. */
struct trial {
    struct examples examples;
    struct outcomes outcomes;
    double *scores;
    struct calibration fit[3];
};

static void trial_start(struct trial *trial, size_t count, size_t nclasses)
{
    struct names classes = {0};

    *trial = (struct trial){.examples.count = count};
    for (size_t k = 0; k < nclasses; k++)
        names_add(&classes, (struct span){&"abc"[k], 1});
    task_add_head(&trial->examples.task, SPAN(""), &classes);
    names_free(&classes);
    trial->examples.targets = allocate(3 * count, sizeof(float));
    trial->scores = allocate(3 * count, sizeof *trial->scores);
    trial->outcomes =
        (struct outcomes){&trial->examples, examples_all(&trial->examples), trial->scores};
}

static void trial_fit(struct trial *trial, enum metric_kind metric)
{
    calibration_fit(trial->fit, trial->examples.task.heads, &trial->outcomes);
    calibration_tune(trial->fit, trial->examples.task.heads, &trial->outcomes,
                     &(struct metric){.kind = metric});
}

static void trial_end(struct trial *trial)
{
    free(trial->scores);
    free(trial->outcomes.rows.rows);
    examples_free(&trial->examples);
}

static void calibration_recovers_the_sigmoid_behind_the_labels(void **state)
{
    struct random random = {1};
    struct trial trial;

    (void)state;
    trial_start(&trial, 20000, 0);
    for (size_t i = 0; i < trial.examples.count; i++) {
        trial.scores[i] = 4 * random_unit(&random) - 2.5;
        trial.examples.targets[i] = random_unit(&random) < sigmoid(3 * trial.scores[i] - 1);
    }
    trial_fit(&trial, METRIC_F1);
    assert_float_equal(trial.fit->slope, 3, 0.15);
    assert_float_equal(trial.fit->intercept, -1, 0.1);
    assert_float_equal(trial.fit->threshold, 0.42, 0.02);
    trial_fit(&trial, METRIC_ACCURACY);
    assert_float_equal(trial.fit->threshold, 0.5, 1e-9);
    trial_end(&trial);
}

static void calibration_recovers_a_softmax_and_favours_the_rare_class(void **state)
{
    const struct calibration truth[] = {{2, 0, 1}, {1, 0, 1}, {1.5, -3, 1}};
    struct random random = {1};
    struct trial trial;
    double chances[3], found[3];

    (void)state;
    trial_start(&trial, 20000, 3);
    for (size_t i = 0; i < trial.examples.count; i++) {
        double draw = random_unit(&random);

        for (size_t k = 0; k < 3; k++)
            trial.scores[3 * i + k] = 3 * random_unit(&random) - 1.5;
        calibration_apply(truth, trial.examples.task.heads, trial.scores + 3 * i, chances);
        trial.examples.targets[3 * i + (draw > chances[0]) + (draw > chances[0] + chances[1])] = 1;
    }
    trial_fit(&trial, METRIC_MACRO_F1);
    calibration_apply(trial.fit, trial.examples.task.heads, (double[]){-1, 0, 1.5}, found);
    calibration_apply(truth, trial.examples.task.heads, (double[]){-1, 0, 1.5}, chances);
    for (size_t k = 0; k < 3; k++)
        assert_float_equal(found[k], chances[k], 0.03);
    assert_true(2 * trial.fit[2].threshold < fmin(trial.fit[0].threshold, trial.fit[1].threshold));
    trial_end(&trial);
}

static void calibration_stays_sound_on_awkward_scores(void **state)
{
    const double scores[][4] = {{-1, -1, 1, 1}, {1, 1, -1, -1}, {0}, {1e30, -1e30, 1e30, 5}};
    const float targets[][4] = {
        {0, 0, 1, 1}, {1, 1, 1, 1}, {NAN, NAN, NAN, NAN}, {0.3F, NAN, 0, 1}};
    struct trial trial;

    (void)state;
    trial_start(&trial, 4, 0);
    for (size_t i = 0; i < 32; i++) {
        memcpy(trial.scores, scores[i % 4], sizeof scores[0]);
        memcpy(trial.examples.targets, targets[i / 4 % 4], sizeof targets[0]);
        trial_fit(&trial, i < 16 ? METRIC_F1 : METRIC_MACRO_F1);
        assert_true(calibrations_are_sound(trial.fit, 1));
    }
    trial_end(&trial);
}

static void tokens_come_from_text_or_columns_and_copies_outlive_them(void **state)
{
    struct stream *in =
        stream_of(SPAN("text\ttok.word\n¡ÑOÑO @ana!\\nhttp://a.mx/b\t a  b\\\\ \n"));
    struct post_reader reader;
    struct posts copies = {0};
    struct error err = {0};

    (void)state;
    assert_true(stream_next(in, &err));
    for (enum token_source source = TOKENS_PLAIN; source <= TOKENS_ANALYSED; source++) {
        assert_true(post_reader_open(&reader, &(struct needs){.tokens = source}, in, &err));
        assert_true(post_read_row(&reader, in, &err));
        posts_add(&copies, &reader.post);
        post_reader_close(&reader);
    }
    stream_close(in);

    const struct post *plain = &copies.items[TOKENS_PLAIN],
                      *analysed = &copies.items[TOKENS_ANALYSED];

    assert_int_equal(analysed->ntokens, 2);
    assert_span(analysed->tokens[1].word, "b\\");
    assert_int_equal(plain->ntokens, 5);
    assert_span(plain->tokens[1].word, "ñoño");
    assert_span(plain->tokens[2].word, "@user");
    assert_span(plain->tokens[4].word, "<link>");
    assert_span(plain->tokens[2].typed, "@ana");
    posts_free(&copies);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folds_share_out_each_class_evenly),
        cmocka_unit_test(folds_never_part_a_text_or_a_group),
        cmocka_unit_test(scaling_sees_only_training_rows_and_keeps_zeros),
        cmocka_unit_test(calibration_recovers_the_sigmoid_behind_the_labels),
        cmocka_unit_test(calibration_recovers_a_softmax_and_favours_the_rare_class),
        cmocka_unit_test(calibration_stays_sound_on_awkward_scores),
        cmocka_unit_test(tokens_come_from_text_or_columns_and_copies_outlive_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
