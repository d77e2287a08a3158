#include <math.h>

#include "common/learning/neural/batch_norm.h"
#include "tests/unit/support.h"

enum { WIDTH = 5, MOST_ROWS = 12, MOST = WIDTH * MOST_ROWS };

/* As an encoder's outputs are: far from zero, and close to each other. */
static void draw_outputs(float *values, size_t rows, struct random *random)
{
    floats_randomise(values, rows * WIDTH, 0.1, random);
    for (size_t i = 0; i < rows * WIDTH; i++)
        values[i] += (float)(i % WIDTH);
}

static void a_first_batch_is_centred_and_spread(void **state)
{
    struct batch_norm batch_norm = batch_norm_new(1);
    float values[] = {17, 19, 17, 19};

    (void)state;
    batch_norm_forward(&batch_norm, values, COUNT_OF(values));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_float_equal(values[i], (i % 2 == 0 ? -0.5 : 0.5), 1e-5);
    batch_norm_free(&batch_norm);
}

static void lone_rows_are_told_apart(void **state)
{
    struct batch_norm batch_norm = batch_norm_new(1);

    (void)state;
    for (int i = 0; i < 20; i++) {
        float value = i % 2 == 0 ? 17.98F : 18.02F;

        batch_norm_forward(&batch_norm, &value, 1);
        if (i > 1)
            assert_true((i % 2 == 0 ? -value : value) > 0.2);
    }
    batch_norm_free(&batch_norm);
}

static void a_folded_norm_gives_what_the_batch_got(void **state)
{
    struct batch_norm batch_norm = batch_norm_new(WIDTH);
    float gain[WIDTH], bias[WIDTH], inputs[MOST], values[MOST];
    struct random random = {1};

    (void)state;
    floats_randomise(gain, WIDTH, 2, &random);
    floats_randomise(bias, WIDTH, 2, &random);
    draw_outputs(inputs, MOST_ROWS, &random);
    for (size_t i = 0; i < MOST; i++)
        values[i] = inputs[i] * gain[i % WIDTH] + bias[i % WIDTH];
    batch_norm_forward(&batch_norm, values, MOST_ROWS);
    batch_norm_fold(&batch_norm, gain, bias);
    for (size_t i = 0; i < MOST; i++)
        assert_float_equal(inputs[i] * gain[i % WIDTH] + bias[i % WIDTH], values[i], 1e-3);
    batch_norm_free(&batch_norm);
}

struct trial {
    size_t rows;
    float earlier[MOST], values[MOST], upstream[MOST];
    float gradient[MOST];
};

static double run_trial(struct trial *trial, size_t moved, float distance)
{
    struct batch_norm batch_norm = batch_norm_new(WIDTH);
    struct trial copy = *trial;
    double loss = 0;

    copy.values[moved] += distance;
    batch_norm_forward(&batch_norm, copy.earlier, MOST_ROWS);
    batch_norm_forward(&batch_norm, copy.values, copy.rows);
    for (size_t i = 0; i < copy.rows * WIDTH; i++)
        loss += (double)copy.values[i] * copy.upstream[i];
    memcpy(trial->gradient, batch_norm_backward(&batch_norm, copy.upstream),
           copy.rows * WIDTH * sizeof(float));
    batch_norm_free(&batch_norm);
    return loss;
}

static void gradients_match_differences(void **state)
{
    const float distance = 0x1p-11F;
    struct random random = {2};

    (void)state;
    for (size_t rows = 1; rows <= MOST_ROWS; rows++) {
        struct trial trial = {.rows = rows};

        draw_outputs(trial.earlier, MOST_ROWS, &random);
        draw_outputs(trial.values, rows, &random);
        floats_randomise(trial.upstream, MOST, 1, &random);
        for (size_t i = 0; i < rows * WIDTH; i++) {
            double rise = run_trial(&trial, i, distance) - run_trial(&trial, i, -distance);

            run_trial(&trial, i, 0);
            assert_float_equal(trial.gradient[i], (rise / (2 * distance)), 5e-3);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_batch_is_centred_and_spread),
        cmocka_unit_test(lone_rows_are_told_apart),
        cmocka_unit_test(a_folded_norm_gives_what_the_batch_got),
        cmocka_unit_test(gradients_match_differences),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
