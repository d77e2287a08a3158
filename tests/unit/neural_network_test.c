/* The two networks in miniature, with the weights in tests/data/neural/keras.txt. */
#include "tests/unit/support.h"

#include "common/base/file.h"
#include "common/base/number.h"
#include "common/learning/neural/embedding.h"
#include "common/learning/neural/shard.h"

enum { WORDS = 9, WIDTH = 6, FEATURES = 4, TEXTS = 5, TOKENS = 21 };

static const struct network_settings SETTINGS = {
    .units = 5,
    .window = 5,
    .input_dropout = 0.2,
    .recurrent_dropout = 0.2,
    .word_dropout = 0.1,
    .branch_dropout = 0.2,
    .feature_dropout = 0.2,
};

static void read_tensor(const char *prefix, const char *name, float *values, size_t count)
{
    char *wanted = string_printf("%s%s ", prefix, name);
    struct error err = {0};
    struct span file;

    assert_true(file_map("tests/data/neural/keras.txt", &file, &err));

    struct span rest = file, line = span_cut(&rest, '\n');

    while (rest.len > 0 && !span_starts(line, wanted))
        line = span_cut(&rest, '\n');
    assert_true(span_starts(line, wanted));
    span_cut(&line, ' ');
    for (size_t i = 0; i < count; i++) {
        double value = 0;

        assert_true(parse_number(span_cut(&line, ' '), &value));
        values[i] = (float)value;
    }
    assert_int_equal(line.len, 0);
    file_unmap(file);
    free(wanted);
}

static float *new_tensor(const char *prefix, const char *name, size_t count)
{
    float *values = allocate(count, sizeof *values);

    read_tensor(prefix, name, values, count);
    return values;
}

static struct network miniature(const struct architecture *architecture)
{
    struct error err = {0};
    struct branch *branch = architecture->create(architecture, &SETTINGS, NULL, &err);
    struct embedding *embedding = (struct embedding *)branch;
    struct network network = {architecture, branch, .nfeatures = FEATURES, .noutputs = 1};

    for (int word = 1; word < WORDS; word++)
        names_add(&embedding->vocabulary, (struct span){&"abcdefghi"[word], 1});
    branch->table_rows = WORDS;
    branch->table_width = embedding->shape.width = WIDTH;
    architecture->measure(branch);
    network.mlp = mlp_plan((struct mlp_shape){3, 7}, architecture, FEATURES, branch->width, 1);
    network.mlp_weights = new_tensor(architecture->name, ".head", network.mlp.nweights);
    network.branch_weights.values = new_tensor(architecture->name, ".branch", branch->nweights);
    network.branch_weights.table = new_tensor("", "table", WORDS * WIDTH);
    memset(network.branch_weights.table, 0, WIDTH * sizeof(float));
    network.scales = allocate(FEATURES, sizeof *network.scales);
    for (size_t i = 0; i < FEATURES; i++)
        network.scales[i].factor = 1;
    return network;
}

static void discard(struct network *network)
{
    network->architecture->destroy(network->branch);
    network_free(network);
}

struct rows {
    float lengths[TEXTS], words[TOKENS], features[TEXTS * FEATURES];
};

static struct rows read_rows(void)
{
    struct rows rows;

    read_tensor("", "lengths", rows.lengths, TEXTS);
    read_tensor("", "words", rows.words, TOKENS);
    read_tensor("", "features", rows.features, TEXTS * FEATURES);
    return rows;
}

static const uint16_t ALL_FEATURES[FEATURES] = {0, 1, 2, 3};

static void fill(struct shard *shard, const struct rows *rows)
{
    const float *word = rows->words;

    texts_clear(&shard->texts);
    for (size_t text = 0; text < TEXTS; text++) {
        uint32_t *ids = texts_add(&shard->texts, (size_t)rows->lengths[text]);

        for (size_t i = 0; i < (size_t)rows->lengths[text]; i++)
            ids[i] = (uint32_t)*word++;
        shard_put_features(
            shard, (struct feature_row){ALL_FEATURES, rows->features + text * FEATURES, FEATURES});
    }
}

/* A shard in training, with somewhere to put its gradients. */
struct pupil {
    struct network network;
    struct rows rows;
    struct adam mlp, branch;
    struct row_adam table;
    struct backprop backprop;
    struct shard shard;
};

static void pupil_start(struct pupil *pupil, const struct architecture *architecture)
{
    struct network *network = &pupil->network;

    *network = miniature(architecture);
    pupil->rows = read_rows();
    pupil->mlp = adam_new(network->mlp_weights, NULL, network->mlp.nweights, 1);
    pupil->branch = adam_new(network->branch_weights.values, NULL, network->branch->nweights, 1);
    pupil->table = row_adam_new(network->branch_weights.table, WORDS, WIDTH, 1);
    pupil->backprop = (struct backprop){.settings = &SETTINGS,
                                        .mlp_gradients = pupil->mlp.gradients[0],
                                        .branch_gradients = pupil->branch.gradients[0],
                                        .table_gradients = pupil->table.gradients};
    pupil->shard = shard_new(network, &pupil->backprop);
}

static void pupil_end(struct pupil *pupil)
{
    shard_free(&pupil->shard);
    adam_free(&pupil->mlp);
    adam_free(&pupil->branch);
    row_adam_free(&pupil->table);
    discard(&pupil->network);
}

static void assert_keras_logits(struct shard *shard)
{
    struct rows rows = read_rows();
    float expected[TEXTS];

    read_tensor(shard->network->architecture->name, ".logits", expected, TEXTS);
    fill(shard, &rows);

    const float *logits = shard_forward(shard);

    for (size_t text = 0; text < TEXTS; text++)
        assert_float_equal(logits[text], expected[text], 1e-5);
}

static void predicts_as_keras_does(void **state)
{
    struct network network = miniature(*state);
    struct shard shard = shard_new(&network, NULL);

    assert_keras_logits(&shard);
    assert_keras_logits(&shard); /* now from the words' kept products */
    shard_free(&shard);
    discard(&network);
}

static void trains_on_the_same_function(void **state)
{
    static const struct network_settings no_dropout;
    struct pupil pupil;

    pupil_start(&pupil, *state);
    pupil.backprop.settings = ((struct embedding *)pupil.network.branch)->settings = &no_dropout;
    assert_keras_logits(&pupil.shard);
    pupil_end(&pupil);
}

static const float D_LOGITS[TEXTS] = {0.7F, -1, 0.4F, 0.9F, -0.6F};

/* The seed fixes the dropout masks, which makes the loss a function of the weights alone. */
static double loss_of(struct pupil *pupil)
{
    double loss = 0;

    pupil->backprop.random = (struct random){3};
    fill(&pupil->shard, &pupil->rows);

    const float *logits = shard_forward(&pupil->shard);

    for (size_t text = 0; text < TEXTS; text++)
        loss += (double)D_LOGITS[text] * logits[text];
    return loss;
}

static double loss_if_moved(struct pupil *pupil, float *weight, float step)
{
    float original = *weight;

    *weight += step;

    double loss = loss_of(pupil);

    *weight = original;
    return loss;
}

static double slope_between(struct pupil *pupil, float *weight, float from, float to)
{
    return (loss_if_moved(pupil, weight, to) - loss_if_moved(pupil, weight, from)) / (to - from);
}

/* Near the corner of a ReLU or a maximum, only the slope on one side is the gradient, and that is
 * less exact. Returns how many gradients were large enough to prove something. */
static size_t check_gradients(struct pupil *pupil, float *weights, const float *gradients,
                              size_t count)
{
    size_t nlarge = 0;

    for (size_t i = 0; i < count; i++) {
        double gradient = gradients[i], tolerance = 2e-3 * fabs(gradient) + 1e-4;
        float *weight = &weights[i];

        assert_true(fabs(slope_between(pupil, weight, -1e-2F, 1e-2F) - gradient) < tolerance
                    || fabs(slope_between(pupil, weight, -2e-3F, 0) - gradient) < 4 * tolerance
                    || fabs(slope_between(pupil, weight, 0, 2e-3F) - gradient) < 4 * tolerance);
        nlarge += fabs(gradient) > 1e-3;
    }
    return nlarge;
}

static void gradients_match_the_slopes(void **state)
{
    struct pupil pupil;
    size_t nlarge = 0;

    pupil_start(&pupil, *state);
    pupil.rows.lengths[3] = 0;
    loss_of(&pupil);
    row_gradients_start(pupil.table.gradients, TOKENS);
    shard_backward(&pupil.shard, D_LOGITS);
    assert_true(check_gradients(&pupil, pupil.mlp.weights, pupil.mlp.gradients[0], pupil.mlp.count)
                > pupil.mlp.count / 4);
    assert_true(
        check_gradients(&pupil, pupil.branch.weights, pupil.branch.gradients[0], pupil.branch.count)
        > pupil.branch.count / 4);
    for (uint32_t word = 1; word < WORDS; word++)
        nlarge += check_gradients(&pupil, pupil.table.table + word * WIDTH,
                                  row_gradients_at(pupil.table.gradients, word), WIDTH);
    assert_true(nlarge > WORDS * WIDTH / 4);
    pupil_end(&pupil);
}

static void scores_do_not_depend_on_the_batch(void **state)
{
    const struct feature_row none = {ALL_FEATURES, D_LOGITS, 0};
    struct network network = miniature(*state);
    struct shard all = shard_new(&network, NULL), one = shard_new(&network, NULL);
    struct random random = {7};

    for (size_t text = 0; text < 60; text++) {
        size_t length = random_below(&random, 12);
        uint32_t *ids = texts_add(&all.texts, length);

        for (size_t i = 0; i < length; i++)
            ids[i] = (uint32_t)random_below(&random, WORDS);
        shard_put_features(&all, none);
    }

    const float *logits = shard_forward(&all);

    for (size_t text = 0; text < all.texts.count; text++) {
        texts_clear(&one.texts);
        texts_copy(&one.texts, &all.texts, text);
        shard_put_features(&one, none);
        assert_float_equal(*shard_forward(&one), logits[text], 1e-5);
    }
    shard_free(&all);
    shard_free(&one);
    discard(&network);
}

static void adam_steps_as_keras_does(void **state)
{
    enum { STEPS = 4, COUNT = 5 };
    float weights[COUNT], gradients[STEPS * COUNT], expected[COUNT];
    bfloat16 rounded[COUNT];
    struct adam adam = adam_new(weights, rounded, COUNT, 2);

    (void)state;
    read_tensor("adam", ".before", weights, COUNT);
    read_tensor("adam", ".gradients", gradients, STEPS * COUNT);
    read_tensor("adam", ".after", expected, COUNT);
    for (size_t step = 0; step < STEPS; step++) {
        for (size_t i = 0; i < COUNT; i++) {
            adam.gradients[0][i] += 0.25F * gradients[step * COUNT + i];
            adam.gradients[1][i] += 0.75F * gradients[step * COUNT + i];
        }
        for (size_t part = 0; part < 2; part++)
            adam_update(&adam, adam_step(step + 1, 0.01, 0.5), (struct adam_part){part, 2});
    }
    for (size_t i = 0; i < COUNT; i++) {
        assert_float_equal(weights[i], expected[i], 1e-6);
        assert_int_equal(rounded[i], bfloat16_round(weights[i]));
    }
    adam_free(&adam);
}

#define FOR_BOTH(test)                                                                             \
    {"cnn " #test, test, .initial_state = (void *)&CNN_ARCHITECTURE},                              \
    {                                                                                              \
        "bilstm " #test, test, .initial_state = (void *)&BILSTM_ARCHITECTURE                       \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOR_BOTH(predicts_as_keras_does),           FOR_BOTH(trains_on_the_same_function),
        FOR_BOTH(gradients_match_the_slopes),       FOR_BOTH(scores_do_not_depend_on_the_batch),
        cmocka_unit_test(adam_steps_as_keras_does),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
