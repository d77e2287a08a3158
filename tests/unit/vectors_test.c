#include <math.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/learning/vectors/sentence.h"
#include "tests/unit/support.h"

enum { VERSION_AT = 4, MODEL_AT = 36 };

static void put_matrix(struct buffer *file, uint64_t nrows)
{
    uint64_t shape[] = {nrows, 1};

    buffer_putc(file, 0);
    buffer_append(file, shape, sizeof shape);
    for (uint64_t i = 0; i < nrows; i++)
        buffer_append(file, &(float){(float)i}, sizeof(float));
}

/* A .bin of width 1 with n-grams of five characters, in which each row holds its own number.
 * Its only word is "hola", so a bucket's row holds one more than the bucket's number. */
static struct buffer make_bin(uint32_t nbuckets)
{
    uint32_t settings[] = {793712314, 12, 1, 5,   5, 5, 5, 1, 2, 2,
                           nbuckets,  5,  5, 100, 0, 0, 1, 1, 0};
    int64_t counts[] = {9, -1};
    struct buffer file = {0};

    buffer_append(&file, settings, sizeof settings);
    buffer_append(&file, counts, sizeof counts);
    buffer_put(&file, SPAN("hola\0\11\0\0\0\0\0\0\0\0"));
    put_matrix(&file, 1 + nbuckets);
    put_matrix(&file, 1);
    return file;
}

static struct vectors *open_bytes(struct span bytes, struct error *err)
{
    return vectors_open(scratch_file(bytes), ALL_WORDS, err);
}

static void hashes_subwords_as_fasttext_does(void **state)
{
    struct buffer file = make_bin(2000000);
    struct error err = {0};
    struct vectors *vectors = open_bytes(buffer_span(&file), &err);
    float mean = 0;

    (void)state;
    assert_non_null(vectors);
    /* The buckets of "<niño" and "niño>", from fastText's own function. */
    assert_true(vectors_lookup(vectors, SPAN("niño"), &mean, &err));
    assert_true(mean == (1677339 + 527257) / 2.0F + 1);
    assert_true(vectors_lookup(vectors, SPAN("ño"), &mean, &err) && mean == 0);
    vectors_close(vectors);
    buffer_free(&file);
}

static void refuses_a_bin_cut_at_any_length(void **state)
{
    struct buffer file = make_bin(3);

    (void)state;
    for (size_t len = 4; len < file.len; len++) {
        struct error err = {0};

        assert_null(open_bytes((struct span){file.data, len}, &err));
        assert_says(&err, "truncated");
    }
    buffer_free(&file);
}

static void refuses_other_kinds_of_bin(void **state)
{
    struct buffer file = make_bin(3);
    struct error err = {0};

    (void)state;
    file.data[MODEL_AT] = 3;
    assert_null(open_bytes(buffer_span(&file), &err));
    assert_says(&err, "a fastText classifier");
    file.data[VERSION_AT] = 13;
    assert_null(open_bytes(buffer_span(&file), &err));
    assert_says(&err, "version 13");
    buffer_free(&file);
}

static void a_changed_byte_gives_a_refusal_or_finite_values(void **state)
{
    struct buffer file = make_bin(3);
    size_t nrefused = 0;

    (void)state;
    for (size_t at = 0; at < file.len; at++) {
        struct error err = {0};
        char original = file.data[at];
        float value = 0;

        file.data[at] = 0x7F;

        struct vectors *vectors = open_bytes(buffer_span(&file), &err);

        if (vectors != NULL && vectors_lookup(vectors, SPAN("holaaaaaaa amigos"), &value, &err))
            assert_true(isfinite(value));
        nrefused += error_is_set(&err);
        vectors_close(vectors);
        file.data[at] = original;
    }
    assert_in_range(nrefused, 1, file.len - 1);
    buffer_free(&file);
}

enum { NWORDS = 300, WIDTH = 19 };

static struct vectors *open_random_vectors(struct random *random)
{
    struct buffer file = {0};
    struct error err = {0};

    buffer_printf(&file, "%d %d", NWORDS + 1, WIDTH);
    for (int word = 0; word <= NWORDS; word++) {
        buffer_printf(&file, "\nw%d", word % NWORDS);
        for (int i = 0; i < WIDTH; i++)
            buffer_printf(&file, " %g", random_unit(random) - 0.5);
    }

    struct vectors *vectors = open_bytes(buffer_span(&file), &err);

    assert_non_null(vectors);
    buffer_free(&file);
    return vectors;
}

static void finds_every_word_and_the_first_of_a_repeated_one(void **state)
{
    struct vectors *vectors = open_random_vectors(&(struct random){1});

    (void)state;
    for (size_t i = 0; i < vectors->count; i++)
        assert_int_equal(vocabulary_find(&vectors->vocabulary, vectors_word(vectors, i)),
                         i % NWORDS);
    assert_int_equal(vocabulary_find(&vectors->vocabulary, SPAN("w")), NAME_MISSING);
    vectors_close(vectors);
}

static void the_cache_never_changes_a_sentence(void **state)
{
    struct random random = {2};
    struct vectors *vectors = open_random_vectors(&random);
    struct sentence_encoder roomy, cramped;
    struct error err = {0};

    (void)state;
    sentence_encoder_init(&roomy, vectors, 1 << 20);
    sentence_encoder_init(&cramped, vectors, 0);
    for (int trial = 0; trial < 500; trial++) {
        struct span words[100];
        size_t count = random_below(&random, COUNT_OF(words));

        for (size_t i = 0; i < count; i++)
            words[i] =
                i % 7 == 0 ? SPAN("unknown") : vectors_word(vectors, random_below(&random, NWORDS));
        assert_true(sentence_encode(&roomy, words, count, &err));
        assert_true(sentence_encode(&cramped, words, count, &err));
        assert_memory_equal(roomy.sentence, cramped.sentence, WIDTH * sizeof(float));
        assert_true((roomy.sentence[WIDTH - 1] != 0) == (count > 1));
    }
    sentence_encoder_free(&roomy);
    sentence_encoder_free(&cramped);
    vectors_close(vectors);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hashes_subwords_as_fasttext_does),
        cmocka_unit_test(refuses_a_bin_cut_at_any_length),
        cmocka_unit_test(refuses_other_kinds_of_bin),
        cmocka_unit_test(a_changed_byte_gives_a_refusal_or_finite_values),
        cmocka_unit_test(finds_every_word_and_the_first_of_a_repeated_one),
        cmocka_unit_test(the_cache_never_changes_a_sentence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
