#include "tests/unit/support.h"

#include <math.h>

#include "common/learning/neural/activation.h"
#include "common/learning/neural/adam.h"
#include "common/learning/neural/loss.h"
#include "common/learning/neural/product.h"
#include "common/learning/neural/product_int8.h"
#include "common/learning/neural/projection.h"

enum { NSHARDS = 3 };

static void activations_match_the_library(void **state)
{
    (void)state;
    for (int i = -8000; i <= 8000; i++) {
        float x = (float)i / 100;

        assert_true(fabs(quick_exp(x) / exp((double)x) - 1) < 3e-7);
        assert_true(fabs(quick_sigmoid(x) - 1 / (1 + exp(-(double)x))) < 2e-7);
        assert_true(fabs(quick_tanh(x) - tanh((double)x)) < 3e-7);
    }
    assert_true(quick_tanh(INFINITY) == 1 && quick_tanh(-INFINITY) == -1);
}

static void bfloat16_rounds_ties_to_even(void **state)
{
    (void)state;
    assert_true(bfloat16_widen(bfloat16_round(257)) == 256);
    assert_true(bfloat16_widen(bfloat16_round(259)) == 260);
    assert_true(bfloat16_widen(bfloat16_round(-257.5F)) == -258);
}

static void dropout_keeps_the_mean(void **state)
{
    enum { COUNT = 100000 };
    static float mask[COUNT];
    struct random random = {1};
    double ndropped = 0, nrepeated = 0, sum = 0;

    (void)state;
    dropout_mask(mask, COUNT, 0.2, &random);
    for (size_t i = 1; i < COUNT; i++) {
        ndropped += mask[i] == 0;
        nrepeated += mask[i] == 0 && mask[i - 1] == 0;
        sum += mask[i];
    }
    assert_float_equal(ndropped / COUNT, 0.2, 0.005);
    assert_float_equal(nrepeated / COUNT, 0.04, 0.003);
    assert_float_equal(sum / COUNT, 1, 0.006);
}

enum { SIDE = 20, AREA = SIDE * SIDE };

static float entry(const float *values, bool transposed, size_t row, size_t column)
{
    return transposed ? values[column * SIDE + row] : values[row * SIDE + column];
}

/* Small whole numbers, so that both precisions are exact. */
static void check_product(struct random *random, bool rounded)
{
    float a[AREA], b[AREA], c[AREA], expected[AREA];
    bfloat16 a_rounded[AREA], b_rounded[AREA];
    struct product p = {.c = c, .c_stride = SIDE, .rounded = rounded};

    p.m = random_below(random, SIDE);
    p.n = random_below(random, SIDE);
    p.k = random_below(random, SIDE);
    p.a = (struct operand){rounded ? (void *)a_rounded : a, SIDE, random_below(random, 2)};
    p.b = (struct operand){rounded ? (void *)b_rounded : b, SIDE, random_below(random, 2)};
    p.add = random_below(random, 2);
    for (size_t i = 0; i < AREA; i++) {
        a[i] = (float)random_below(random, 9) - 4;
        b[i] = (float)random_below(random, 9) - 4;
        c[i] = expected[i] = (float)i;
    }
    floats_round(a_rounded, a, AREA);
    floats_round(b_rounded, b, AREA);
    for (size_t i = 0; i < p.m; i++) {
        for (size_t j = 0; j < p.n; j++) {
            expected[i * SIDE + j] *= p.add;
            for (size_t k = 0; k < p.k; k++)
                expected[i * SIDE + j] +=
                    entry(a, p.a.transposed, i, k) * entry(b, p.b.transposed, k, j);
        }
    }
    product_run(p);
    for (size_t i = 0; i < AREA; i++)
        assert_true(c[i] == expected[i]);
}

static void products_match_plain_loops(void **state)
{
    struct random random = {1};

    (void)state;
    for (int round = 0; round < 200; round++)
        check_product(&random, round % 5 == 0 && product_has_bfloat16());
}

static void only_the_rows_used_are_updated(void **state)
{
    float table[4] = {0}, plain[4] = {0};
    const float gradients[NSHARDS][4] = {{0, 1, 0, 2}, {0, 0, -3, -1}, {0, 0, 0, -4}};
    struct row_adam sparse = row_adam_new(table, 4, 1, NSHARDS);
    struct adam dense = adam_new(plain, NULL, 4, NSHARDS);

    (void)state;
    for (size_t shard = 0; shard < NSHARDS; shard++) {
        memcpy(dense.gradients[shard], gradients[shard], sizeof gradients[shard]);
        row_gradients_start(&sparse.gradients[shard], 4);
        for (uint32_t row = 0; row < 4; row++)
            if (gradients[shard][row] != 0)
                *row_gradients_at(&sparse.gradients[shard], row) += gradients[shard][row];
    }
    for (size_t part = 0; part < NSHARDS; part++) {
        adam_update(&dense, adam_step(1, 0.1, 0), (struct adam_part){part, NSHARDS});
        row_adam_update(&sparse, adam_step(1, 0.1, 0), part);
    }
    assert_memory_equal(table, plain, sizeof table);
    assert_float_equal(table[3], 0.1, 1e-5);

    for (size_t shard = 0; shard < NSHARDS; shard++)
        row_gradients_start(&sparse.gradients[shard], 0);
    for (size_t part = 0; part < NSHARDS; part++)
        row_adam_update(&sparse, adam_step(2, 0.1, 0), part);
    assert_memory_equal(table, plain, sizeof table);
    row_adam_free(&sparse);
    adam_free(&dense);
}

static void the_parts_measure_every_gradient_once(void **state)
{
    struct random random = {1};

    (void)state;
    for (int round = 0; round < 50; round++) {
        size_t count = random_below(&random, round < 25 ? 40 : 5000);
        struct adam adam = adam_new(NULL, NULL, count, NSHARDS);
        double expected = 0;

        for (size_t shard = 0; shard < NSHARDS; shard++)
            floats_randomise(adam.gradients[shard], count, 1, &random);
        for (size_t i = 0; i < count; i++)
            expected += pow(adam.gradients[0][i] + adam.gradients[1][i] + adam.gradients[2][i], 2);
        for (size_t part = 0; part < 4; part++)
            expected -= adam_gather(&adam, (struct adam_part){part, 4});
        assert_float_equal(expected, 0, 1e-3);
        adam_free(&adam);
    }
}

/* The first step moves a weight by the rate whatever its gradient, so the second is the test. */
static void a_scaled_step_sees_the_scaled_gradient(void **state)
{
    const float spikes[] = {-1, -100}, scales[] = {1, 0.01F};
    float weights[2] = {0};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        struct adam adam = adam_new(&weights[i], NULL, 1, NSHARDS);
        struct adam_step second = adam_step(2, 0.1, 0);

        adam.gradients[0][0] = 1;
        adam_update(&adam, adam_step(1, 0.1, 0), (struct adam_part){0, 1});
        adam.gradients[1][0] = spikes[i];
        second.scale = scales[i];
        adam_update(&adam, second, (struct adam_part){0, 1});
        adam_free(&adam);
    }
    assert_float_equal(weights[0], -0.1 + 0.1 / 19, 1e-5);
    assert_float_equal(weights[1], weights[0], 1e-6);
}

static void projections_survive_being_forgotten(void **state)
{
    enum { WORDS = PROJECTION_KEPT_WORDS + 100, WIDE = 3 };
    static float table[WORDS], kernel[WIDE];
    struct embedding embedding = {
        .branch.table_rows = WORDS, .shape.width = 1, .vocabulary.count = WORDS};
    struct projection projection = projection_new(&embedding, WIDE);
    struct texts texts = {0};
    struct pass pass = {&texts, .weights = &(struct branch_weights){.table = table}};

    (void)state;
    kernel[WIDE - 1] = 2;
    for (uint32_t word = 0; word < WORDS; word++) {
        table[word] = (float)word;
        texts_clear(&texts);
        *texts_add(&texts, 1) = word;
        *texts_add(&texts, 1) = word / 2;
        projection_cover(&projection, &pass, (struct operand){.data = kernel});
        for (size_t i = 0; i < texts.ntokens; i++)
            assert_true(projection_of(&projection, texts.ids[i])[WIDE - 1] == 2.0 * texts.ids[i]);
    }
    assert_true(projection.count < WORDS);
    texts_free(&texts);
    projection_free(&projection);
}

static void small_and_shared_products_match_whole_ones(void **state)
{
    struct random random = {5};
    struct crew *crew = crew_new(3);

    (void)state;
    for (int round = 0; round < 60; round++) {
        bool wide = round % 10 == 0;
        size_t m = 1 + random_below(&random, 9), k = 1 + random_below(&random, 20);
        size_t n = 1 + random_below(&random, 70) + (wide ? 1600 : 0);
        float *a = allocate(m * k + k * n + 2 * m * n, sizeof *a), *b = a + m * k;
        float *expected = b + k * n, *found = expected + m * n;
        struct product product = {m,
                                  n,
                                  k,
                                  {a, 0, round % 3 == 0},
                                  {b, 0, round % 20 == 0},
                                  expected,
                                  .add = round % 4 == 0};

        floats_randomise(a, m * k + k * n + m * n, 1, &random);
        memcpy(found, expected, m * n * sizeof *found);
        product_run(product);
        product.c = found;
        if (wide)
            product_run_shared(product, crew);
        else
            product_run_small(product);
        for (size_t i = 0; i < m * n; i++)
            assert_float_equal(found[i], expected[i], 1e-5);
        free(a);
    }
    crew_free(crew);
}

/* The extremes are what overflows on processors without VNNI. */
static void int8_products_are_exact(void **state)
{
    struct int8_multiplier *multiplier = int8_multiplier_new();
    struct random random = {6};

    (void)state;
    for (size_t round = 0; round < 4; round++) {
        size_t m = round == 3 ? 17 * INT8_ROWS : INT8_ROWS, n = (round == 2 ? 9 : 1) * INT8_BLOCK;
        size_t k = (round < 2 ? 17 : 2) * INT8_BLOCK;
        uint8_t *a = allocate(m, k);
        int8_t *b = allocate(k, n);
        int32_t *c = allocate(m * n, sizeof *c);

        for (size_t i = 0; i < m * k; i++)
            a[i] = round == 0 ? UINT8_MAX : (uint8_t)random_next(&random);
        for (size_t i = 0; i < k * n; i++)
            b[i] = (int8_t)(round == 0 ? INT8_MAX : random_next(&random));
        int8_multiply(multiplier, (struct int8_product){m, n, k, a, b, c});
        for (size_t i = 0; i < m * n; i++) {
            int32_t sum = 0;

            for (size_t j = 0; j < k; j++)
                sum += a[i / n * k + j] * b[int8_packed_at(k, j, i % n)];
            assert_int_equal(c[i], sum);
        }
        free(a);
        free(b);
        free(c);
    }
    int8_multiplier_free(multiplier);
}

static void windows_cover_a_text_and_overlap(void **state)
{
    static const uint32_t ids[200];
    struct random random = {8};

    (void)state;
    for (int round = 0; round < 1000; round++) {
        struct windowing windowing = {.length = 1 + random_below(&random, 40)};
        struct window whole = {ids, random_below(&random, COUNT_OF(ids))};
        const uint32_t *reached = ids;

        for (size_t i = 0; i < windows_count(&windowing, whole); i++) {
            struct window window = windows_at(&windowing, whole, i);

            assert_true(window.length <= windowing.length);
            assert_true(i == 0 ? window.ids == ids : window.ids + windowing.length / 4 <= reached);
            assert_true(i == 0 || window.ids + window.length > reached);
            reached = window.ids + window.length;
        }
        assert_ptr_equal(reached, ids + whole.length);
    }
}

static void the_loss_has_the_gradient_that_it_reports(void **state)
{
    enum { WINDOWS = 3, OUTPUTS = 5 };
    const float targets[OUTPUTS] = {0.8F, 0.2F, 0, 0.8F, NAN}, step = 1e-2F;
    float values[WINDOWS * OUTPUTS], gradient[WINDOWS * OUTPUTS], ignored[WINDOWS * OUTPUTS];
    struct window_logits logits = {values, WINDOWS, OUTPUTS};
    struct names classes = {0};
    struct task task = {0};

    (void)state;
    for (size_t k = 0; k < 3; k++)
        names_add(&classes, (struct span){&"abc"[k], 1});
    task_add_head(&task, SPAN("soft"), NULL);
    task_add_head(&task, SPAN("classes"), &classes);
    task_add_head(&task, SPAN("unknown"), NULL);
    floats_randomise(values, COUNT_OF(values), 2, &(struct random){9});
    loss_of_post(&task, logits, targets, 1, gradient);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] += step;
        double rise = loss_of_post(&task, logits, targets, 1, ignored);

        values[i] -= 2 * step;
        rise -= loss_of_post(&task, logits, targets, 1, ignored);
        values[i] += step;
        assert_float_equal(gradient[i], (rise / (2 * step)), 1e-4);
        assert_true(i % OUTPUTS < 4 || gradient[i] == 0);
    }
    task_free(&task);
    names_free(&classes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(activations_match_the_library),
        cmocka_unit_test(bfloat16_rounds_ties_to_even),
        cmocka_unit_test(dropout_keeps_the_mean),
        cmocka_unit_test(products_match_plain_loops),
        cmocka_unit_test(small_and_shared_products_match_whole_ones),
        cmocka_unit_test(int8_products_are_exact),
        cmocka_unit_test(windows_cover_a_text_and_overlap),
        cmocka_unit_test(the_loss_has_the_gradient_that_it_reports),
        cmocka_unit_test(only_the_rows_used_are_updated),
        cmocka_unit_test(the_parts_measure_every_gradient_once),
        cmocka_unit_test(a_scaled_step_sees_the_scaled_gradient),
        cmocka_unit_test(projections_survive_being_forgotten),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
