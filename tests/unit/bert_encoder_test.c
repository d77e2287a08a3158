#include <math.h>

#include "common/learning/bert/checkpoint.h"
#include "common/learning/bert/frozen.h"
#include "common/learning/bert/int8_encoder.h"
#include "common/learning/bert/layers.h"
#include "common/learning/bert/layout.h"
#include "common/learning/neural/product.h"
#include "tests/unit/bert_support.h"

enum { NTEXTS = 15, WIDTH = 24 };

/* A tiny checkpoint, with the reference texts ready to go through it. */
struct rig {
    struct checkpoint checkpoint;
    struct safetensors reference;
    struct texts texts;
    struct branch_weights weights;
    size_t nweights;
    struct frozen frozen;
    struct encoder *encoder;
    struct pass pass;
    float upstream[NTEXTS * WIDTH], pooled[NTEXTS * WIDTH];
};

static void rig_open(struct rig *rig, const char *folder)
{
    char *path = string_printf("%s/reference.safetensors", folder);
    struct error err = {0};

    *rig = (struct rig){0};
    assert_true(checkpoint_open(&rig->checkpoint, folder, &err));
    assert_true(checkpoint_open_weights(&rig->checkpoint, folder, &err));
    assert_true(safetensors_open(&rig->reference, path, &err));
    free(path);
    rig->texts = reference_texts(&rig->checkpoint.subwords);
    assert_int_equal(rig->texts.count, NTEXTS);
    tensor_read(safetensors_find(&rig->reference, "upstream"), 0, NTEXTS, rig->upstream);
    rig->nweights = layout_size(&rig->checkpoint.config);
    rig->weights.values = allocate(rig->nweights, sizeof(float));
    checkpoint_read_weights(&rig->checkpoint, &rig->checkpoint.config, rig->weights.values);
    rig->encoder = encoder_new(&rig->checkpoint.config, &rig->checkpoint.words, &rig->frozen);
    rig->pass = (struct pass){.texts = &rig->texts,
                              .weights = &rig->weights,
                              .gradients = allocate(rig->nweights, sizeof(float))};
}

static void rig_close(struct rig *rig)
{
    encoder_free(rig->encoder);
    frozen_free(&rig->frozen);
    free(rig->pass.gradients);
    free(rig->weights.values);
    free(rig->weights.rounded);
    texts_free(&rig->texts);
    safetensors_close(&rig->reference);
    checkpoint_close(&rig->checkpoint);
}

/* The tolerance is a share of the tensor's largest value, or of 1. */
static void assert_matches(const struct rig *rig, const char *name, const float *found,
                           double tolerance)
{
    const struct tensor *tensor = safetensors_find(&rig->reference, name);
    size_t count = tensor->rows * tensor->columns;
    float *expected = allocate(count, sizeof *expected);
    double largest = 1;

    tensor_read(tensor, 0, tensor->rows, expected);
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabsf(expected[i]));
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(found[i] - expected[i]) <= tolerance * largest))
            fail_msg("%s[%zu] is %g, not %g", name, i, found[i], expected[i]);
    free(expected);
}

static void assert_agrees_with_transformers(const char *folder, bool rounded, double tolerance)
{
    struct named_weights tensor;
    struct rig rig;
    size_t checked = 0;

    rig_open(&rig, folder);
    if (rounded) {
        rig.weights.rounded = allocate(rig.nweights, sizeof(bfloat16));
        floats_round(rig.weights.rounded, rig.weights.values, rig.nweights);
    }
    encoder_forward(rig.encoder, &rig.pass, rig.pooled);
    encoder_backward(rig.encoder, &rig.pass, rig.upstream);
    assert_matches(&rig, "pooled", rig.pooled, tolerance);
    for (size_t i = 0; layout_tensor(&rig.checkpoint.config, i, &tensor); i++) {
        assert_matches(&rig, tensor.name, rig.pass.gradients + tensor.offset, tolerance);
        checked += tensor.rows * tensor.columns;
    }
    assert_int_equal(checked, rig.nweights);
    rig_close(&rig);
}

static void outputs_and_gradients_agree_in_float32(void **state)
{
    (void)state;
    assert_agrees_with_transformers(REFERENCE "tiny-bert", false, 1e-5);
    assert_agrees_with_transformers(REFERENCE "tiny-xlmr", false, 1e-5);
}

static void outputs_and_gradients_agree_in_bfloat16(void **state)
{
    (void)state;
    if (!product_has_bfloat16())
        skip();
    assert_agrees_with_transformers(REFERENCE "tiny-xlmr", true, 2e-2);
}

static void a_text_alone_gets_what_it_gets_in_a_batch(void **state)
{
    struct texts one = {0};
    struct rig rig;

    (void)state;
    rig_open(&rig, REFERENCE "tiny-xlmr");
    for (size_t text = 0; text < NTEXTS; text++) {
        texts_clear(&one);
        texts_copy(&one, &rig.texts, text);
        encoder_forward(rig.encoder, &(struct pass){.texts = &one, .weights = &rig.weights},
                        rig.pooled + text * WIDTH);
    }
    assert_matches(&rig, "pooled", rig.pooled, 1e-5);
    texts_free(&one);
    rig_close(&rig);
}

/* Always with the same masks. */
static double loss_with_dropout(struct rig *rig, struct random *random)
{
    double loss = 0;

    *random = (struct random){7};
    rig->pass.random = random;
    encoder_forward(rig->encoder, &rig->pass, rig->pooled);
    for (size_t i = 0; i < COUNT_OF(rig->pooled); i++)
        loss += (double)rig->pooled[i] * rig->upstream[i];
    return loss;
}

static void move_along_gradient(struct rig *rig, const struct named_weights *tensor, double step)
{
    for (size_t i = 0; i < tensor->rows * tensor->columns; i++)
        rig->weights.values[tensor->offset + i] +=
            (float)(step * rig->pass.gradients[tensor->offset + i]);
}

/* Along its gradient, a tensor raises the loss at the rate of that gradient's length. */
static void gradients_under_dropout_match_differences(void **state)
{
    const double distance = 1e-2;
    struct named_weights tensor;
    struct random random;
    struct rig rig;

    (void)state;
    rig_open(&rig, REFERENCE "tiny-bert");
    rig.checkpoint.config.state_dropout = 0.1F;
    loss_with_dropout(&rig, &random);
    encoder_backward(rig.encoder, &rig.pass, rig.upstream);
    for (size_t i = 0; layout_tensor(&rig.checkpoint.config, i, &tensor); i++) {
        double length = 0;

        /* Softmax ignores a shift of all its scores, so this one has no gradient. */
        if (span_ends(span_of(tensor.name), "key.bias"))
            continue;
        for (size_t j = 0; j < tensor.rows * tensor.columns; j++)
            length = hypot(length, rig.pass.gradients[tensor.offset + j]);
        move_along_gradient(&rig, &tensor, distance / length);
        double rise = loss_with_dropout(&rig, &random);

        move_along_gradient(&rig, &tensor, -2 * distance / length);
        rise -= loss_with_dropout(&rig, &random);
        move_along_gradient(&rig, &tensor, distance / length);
        if (!(fabs(rise / (2 * distance) / length - 1) < 2e-3))
            fail_msg("%s: a slope of %g, not %g", tensor.name, rise / (2 * distance), length);
    }
    rig_close(&rig);
}

/* Without dropout. */
static double go_both_ways(struct rig *rig, double perturbation)
{
    double loss = 0;

    rig->pass.perturbation = perturbation;
    rig->pass.adds = perturbation > 0;
    encoder_forward(rig->encoder, &rig->pass, rig->pooled);
    encoder_backward(rig->encoder, &rig->pass, rig->upstream);
    for (size_t i = 0; i < COUNT_OF(rig->pooled); i++)
        loss += (double)rig->pooled[i] * rig->upstream[i];
    return loss;
}

static void a_perturbed_pass_adds_to_the_gradients(void **state)
{
    struct named_weights tensor;
    struct rig rig;

    (void)state;
    rig_open(&rig, REFERENCE "tiny-xlmr");
    go_both_ways(&rig, 0);
    go_both_ways(&rig, 1e-9);
    for (size_t i = 0; i < rig.nweights; i++)
        rig.pass.gradients[i] /= 2;
    for (size_t i = 0; layout_tensor(&rig.checkpoint.config, i, &tensor); i++)
        assert_matches(&rig, tensor.name, rig.pass.gradients + tensor.offset, 1e-5);
    rig_close(&rig);
}

static void a_perturbation_raises_the_loss_by_its_size(void **state)
{
    struct rig rig;

    (void)state;
    rig_open(&rig, REFERENCE "tiny-xlmr");

    double plain = go_both_ways(&rig, 0), rise = go_both_ways(&rig, 0.002) - plain;

    assert_true(rise > 0.01);
    go_both_ways(&rig, 0);
    assert_float_equal(((go_both_ways(&rig, 0.004) - plain) / rise), 2, 0.02);

    /* With no gradient there is no way to go. */
    memset(rig.upstream, 0, sizeof rig.upstream);
    go_both_ways(&rig, 0);
    go_both_ways(&rig, 0.5);
    assert_matches(&rig, "pooled", rig.pooled, 1e-5);
    rig_close(&rig);
}

/* The second time, the frozen states are the kept ones, which are rounded. */
static void freezing_leaves_the_upper_gradients_as_they_are(void **state)
{
    struct named_weights tensor;
    struct rig rig;

    (void)state;
    rig_open(&rig, REFERENCE "tiny-xlmr");
    encoder_free(rig.encoder);
    rig.frozen.nblocks = 1;
    rig.encoder = encoder_new(&rig.checkpoint.config, &rig.checkpoint.words, &rig.frozen);
    rig.pass.nfrozen = layout_block(&rig.checkpoint.config, 1).project.matrix;
    for (int kept = 0; kept < 2; kept++) {
        memset(rig.pass.gradients, 0, rig.nweights * sizeof(float));
        if (kept)
            frozen_fill(&rig.frozen, &rig.checkpoint.config, &rig.checkpoint.words, &rig.weights,
                        &rig.texts, 2);
        double loss = go_both_ways(&rig, 0);

        for (size_t i = 0; layout_tensor(&rig.checkpoint.config, i, &tensor); i++)
            if (tensor.offset >= rig.pass.nfrozen)
                assert_matches(&rig, tensor.name, pass_gradients(&rig.pass, tensor.offset),
                               kept ? 2e-2 : 1e-5);
        assert_true(go_both_ways(&rig, 0.01) > loss + 0.01);
    }
    assert_true(rig.frozen.texts.count > 0);
    rig_close(&rig);
}

static void int8_stays_close_and_ignores_the_batch(void **state)
{
    struct texts one = {0};
    struct rig rig;
    float alone[WIDTH];

    (void)state;
    rig_open(&rig, REFERENCE "tiny-xlmr");

    const struct bert_config *config = &rig.checkpoint.config;
    struct int8_weights weights =
        int8_weights_fit(config, &rig.checkpoint.words, rig.weights.values, &rig.texts);
    struct int8_encoder *encoder = int8_encoder_new(config, &rig.checkpoint.words, weights);

    int8_encoder_forward(encoder, &rig.texts, rig.pooled);
    assert_matches(&rig, "pooled", rig.pooled, 2e-2);
    for (size_t text = 0; text < NTEXTS; text++) {
        texts_clear(&one);
        texts_copy(&one, &rig.texts, text);
        int8_encoder_forward(encoder, &one, alone);
        assert_memory_equal(alone, rig.pooled + text * WIDTH, sizeof alone);
    }
    memset(rig.weights.values, 0, rig.nweights * sizeof(float));
    int8_weights_widen(config, weights, rig.weights.values);
    encoder_forward(rig.encoder, &rig.pass, rig.pooled);
    assert_matches(&rig, "pooled", rig.pooled, 2e-2);
    int8_encoder_free(encoder);
    free(weights.bytes);
    free(weights.floats);
    texts_free(&one);
    rig_close(&rig);
}

static void the_quick_gelu_is_close(void **state)
{
    (void)state;
    for (int i = -3000; i <= 3000; i++) {
        float x = (float)i / 100, value = x;

        gelu_in_place(&value, 1);
        assert_float_equal(value, (x * erfc(-x / sqrt(2)) / 2), 2e-4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outputs_and_gradients_agree_in_float32),
        cmocka_unit_test(outputs_and_gradients_agree_in_bfloat16),
        cmocka_unit_test(a_text_alone_gets_what_it_gets_in_a_batch),
        cmocka_unit_test(gradients_under_dropout_match_differences),
        cmocka_unit_test(freezing_leaves_the_upper_gradients_as_they_are),
        cmocka_unit_test(int8_stays_close_and_ignores_the_batch),
        cmocka_unit_test(the_quick_gelu_is_close),
        cmocka_unit_test(a_perturbed_pass_adds_to_the_gradients),
        cmocka_unit_test(a_perturbation_raises_the_loss_by_its_size),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
