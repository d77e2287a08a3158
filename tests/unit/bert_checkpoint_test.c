#include "common/base/random.h"
#include "common/base/utf8.h"
#include "common/learning/bert/checkpoint.h"
#include "common/learning/bert/prune.h"
#include "common/learning/bert/tokenizer_file.h"
#include "tests/unit/bert_support.h"

static struct span mapped(const char *path)
{
    struct error err = {0};
    struct span contents;

    assert_true(file_map(path, &contents, &err));
    return contents;
}

static void assert_reference_ids(const struct subwords *subwords, const char *ids_path)
{
    struct span expected = mapped(ids_path);
    struct texts texts = reference_texts(subwords);
    struct buffer found = {0};

    for (size_t text = 0, i = 0; text < texts.count; text++)
        for (; i < texts.ends[text]; i++)
            buffer_printf(&found, "%u%c", texts.ids[i], i + 1 < texts.ends[text] ? ' ' : '\n');
    assert_span(expected, buffer_string(&found));
    buffer_free(&found);
    texts_free(&texts);
    file_unmap(expected);
}

static struct checkpoint opened(const char *folder)
{
    struct checkpoint checkpoint;
    struct error err = {0};

    assert_true(checkpoint_open(&checkpoint, folder, &err));
    return checkpoint;
}

static void ids_equal_those_of_tokenizers(void **state)
{
    struct checkpoint bert = opened(REFERENCE "tiny-bert"), xlmr = opened(REFERENCE "tiny-xlmr");

    (void)state;
    assert_reference_ids(&bert.subwords, REFERENCE "tiny-bert/ids.txt");
    assert_reference_ids(&xlmr.subwords, REFERENCE "tiny-xlmr/ids.txt");
    checkpoint_close(&bert);
    checkpoint_close(&xlmr);
}

static void a_plain_vocabulary_gives_the_same_ids(void **state)
{
    struct subwords subwords = {0};
    struct error err = {0};

    (void)state;
    assert_true(tokenizer_read_list(&subwords, REFERENCE "tiny-bert/vocab.txt", NULL, &err));
    assert_true(subwords_finish(&subwords, subwords.spellings.count));
    assert_reference_ids(&subwords, REFERENCE "tiny-bert/ids.txt");
    subwords_free(&subwords);
}

/* A copy of a file with the first `old` made `new`. */
static const char *edited(const char *path, const char *old, const char *new)
{
    struct span file = mapped(path);
    const char *at = memmem(file.data, file.len, old, strlen(old));
    struct buffer copy = {0};

    assert_non_null(at);
    buffer_put(&copy, span_between(file.data, at));
    buffer_puts(&copy, new);
    buffer_put(&copy, span_between(at + strlen(old), span_end(file)));
    path = scratch_file(buffer_span(&copy));
    buffer_free(&copy);
    file_unmap(file);
    return path;
}

static void scores_are_rounded_as_tokenizers_rounds_them(void **state)
{
    const char *path = edited(REFERENCE "tiny-xlmr/tokenizer.json", "[\"<pad>\",0.0]",
                              "[\"<pad>\",-7.4715776443481445]");
    struct subwords subwords = {0};
    struct error err = {0};

    (void)state;
    assert_true(tokenizer_read_json(&subwords, path, &err));
    assert_true(subwords_find(&subwords, SPAN("<pad>"))->score == -74715776443481445.0 / 1e16);
    subwords_free(&subwords);
}

static const char *const TOKENISERS[] = {
    REFERENCE "tokenizer-forms/byte_pairs.json",
    REFERENCE "tokenizer-forms/character_pairs.json",
    REFERENCE "tiny-bert/tokenizer.json",
    REFERENCE "tiny-xlmr/tokenizer.json",
};

static struct subwords tokeniser_at(const char *path)
{
    struct subwords subwords = {0};
    struct error err = {0};

    assert_true(tokenizer_read_json(&subwords, path, &err));
    assert_true(subwords_finish(&subwords, subwords.spellings.count));
    return subwords;
}

static void other_forms_give_the_ids_of_tokenizers(void **state)
{
    static const char *const cases[][2] = {
        {REFERENCE "tokenizer-forms/byte_pairs.json", REFERENCE "tokenizer-forms/byte_pairs.txt"},
        {REFERENCE "tokenizer-forms/character_pairs.json",
         REFERENCE "tokenizer-forms/character_pairs.txt"},
        {REFERENCE "tokenizer-forms/squeezing_unigram.json", REFERENCE "tiny-xlmr/ids.txt"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct subwords subwords = tokeniser_at(cases[i][0]);

        assert_reference_ids(&subwords, cases[i][1]);
        subwords_free(&subwords);
    }
}

static void draw_word(struct buffer *text, struct random *random)
{
    static const int32_t alphabet[] = {'a', 'e', 'l',   '\'',   '<',    's',    '>',
                                       '!', 0,   0x301, 0x2581, 0xFB01, 0x1F621};

    buffer_puts(text, text->len > 0 ? " e" : "e");
    for (size_t left = random_below(random, 8); left > 0; left--)
        utf8_append(text, alphabet[random_below(random, COUNT_OF(alphabet))]);
}

static void a_text_may_be_given_word_by_word(void **state)
{
    struct random random = {1};
    struct buffer text = {0};
    struct token_ids whole = {0}, parts = {0};

    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(TOKENISERS); kind++) {
        struct subwords subwords = tokeniser_at(TOKENISERS[kind]);

        for (size_t trial = 0; trial < 300; trial++) {
            text.len = whole.count = parts.count = 0;
            for (size_t start = 0; start < 20; start = text.len) {
                draw_word(&text, &random);
                subwords_encode(&subwords, span_after(buffer_span(&text), start), &parts);
            }
            subwords_encode(&subwords, buffer_span(&text), &whole);
            assert_int_equal(parts.count, whole.count);
            assert_memory_equal(parts.ids, whole.ids, whole.count * sizeof *whole.ids);
        }
        subwords_free(&subwords);
    }
    buffer_free(&text);
    free(whole.ids);
    free(parts.ids);
}

static void pruning_keeps_the_pieces_in_use_and_can_spell_the_rest(void **state)
{
    const struct span used = SPAN("qué bonito día"), other = SPAN("cállate, idiota");

    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(TOKENISERS); kind++) {
        struct subwords subwords = tokeniser_at(TOKENISERS[kind]);
        size_t vocabulary = subwords.spellings.count, wanted = vocabulary - 60;
        uint32_t *uses = allocate(vocabulary, sizeof *uses);
        struct token_ids before = {0}, after = {0};

        subwords_encode(&subwords, used, &before);
        for (size_t i = 0; i < before.count; i++)
            uses[before.ids[i]]++;

        uint32_t *old_ids = subwords_prune(&subwords, &vocabulary, uses, wanted);

        assert_int_equal(vocabulary, wanted);
        subwords_encode(&subwords, used, &after);
        assert_int_equal(after.count, before.count);
        for (size_t i = 0; i < before.count; i++)
            assert_int_equal(old_ids[after.ids[i]], before.ids[i]);

        free(subwords_prune(&subwords, &vocabulary, uses, 1));
        assert_true(vocabulary < wanted && subwords_finish(&subwords, vocabulary));
        after.count = 0;
        subwords_encode(&subwords, other, &after);
        assert_true(after.count >= utf8_length(other) - 1);
        for (size_t i = 0; i < after.count; i++)
            assert_int_not_equal(after.ids[i], subwords.rules.unknown);
        free(before.ids);
        free(after.ids);
        free(old_ids);
        free(uses);
        subwords_free(&subwords);
    }
}

static void other_tokenisers_are_refused_by_name(void **state)
{
    static const char *const cases[][3] = {
        {"\"Unigram\"", "\"WordLevel\"", "a WordLevel tokeniser"},
        {"\"Precompiled\"", "\"NFKC\"", "its normalizer is \"NFKC\""},
        {"\"WhitespaceSplit\"", "\"Digits\"", "\"Digits\""},
        {"\"always\"", "\"first\"", "its prepend_scheme is \"first\""},
        {"\"byte_fallback\":false", "\"byte_fallback\":true", "byte_fallback"},
        {"\"special\":true", "\"special\":false", "it adds the word \"<s>\""},
        {"\"TemplateProcessing\"", "\"ByteLevel\"", "\"ByteLevel\""},
        {"{", "[", "not a sound JSON object"},
        {"null",
         "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[["
         "]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]",
         "not a sound"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = edited(REFERENCE "tiny-xlmr/tokenizer.json", cases[i][0], cases[i][1]);
        struct subwords subwords = {0};
        struct error err = {0};

        assert_false(tokenizer_read_json(&subwords, path, &err));
        assert_says(&err, cases[i][2]);
        subwords_free(&subwords);
    }
}

static void other_architectures_are_refused_by_name(void **state)
{
    static const char *const cases[][3] = {
        {"\"bert\"", "\"distilbert\"", "model_type is \"distilbert\""},
        {"\"gelu\"", "\"gelu_new\"", "hidden_act is \"gelu_new\""},
        {"{", "{\"position_embedding_type\": \"relative_key\",", "\"relative_key\""},
        {"\"is_decoder\": false", "\"is_decoder\": true", "is_decoder"},
        {"\"hidden_size\": 24", "\"hidden_size\": -24", "hidden_size"},
        {"\"num_attention_heads\": 3", "\"num_attention_heads\": 5", "describe no encoder"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = edited(REFERENCE "tiny-bert/config.json", cases[i][0], cases[i][1]);
        struct bert_config config;
        struct error err = {0};

        assert_false(bert_config_read(&config, path, &err));
        assert_says(&err, cases[i][2]);
    }
}

/* 1, -2, a subnormal and the largest number, as halves. */
static bool open_with_header(struct safetensors *file, const char *header, struct error *err)
{
    static const uint16_t data[] = {0x3C00, 0xC000, 0x0001, 0x7BFF};
    uint64_t len = strlen(header);
    struct buffer bytes = {0};

    buffer_append(&bytes, &len, sizeof len);
    buffer_puts(&bytes, header);
    buffer_append(&bytes, data, sizeof data);
    bool ok = safetensors_open(file, scratch_file(buffer_span(&bytes)), err);

    buffer_free(&bytes);
    return ok;
}

#define TENSOR(name, dtype, shape, offsets)                                                        \
    "\"" name "\":{\"dtype\":\"" dtype "\",\"shape\":[" shape "],\"data_offsets\":[" offsets "]}"

static void short_floats_are_widened(void **state)
{
    struct safetensors file;
    struct error err = {0};
    float values[4];

    (void)state;
    assert_true(open_with_header(&file, "{" TENSOR("a", "F16", "2,2", "0,8") "}", &err));
    tensor_read(safetensors_find(&file, "a"), 0, 2, values);
    assert_memory_equal(values, ((float[]){1, -2, 0x1p-24F, 65504}), sizeof values);
    safetensors_close(&file);

    assert_true(open_with_header(&file, "{" TENSOR("a", "BF16", "4,1", "0,8") "}", &err));
    tensor_read(safetensors_find(&file, "a"), 1, 1, values);
    assert_true(values[0] == -2);
    safetensors_close(&file);
}

static void a_header_that_lies_is_refused(void **state)
{
    static const char *const headers[] = {
        "{" TENSOR("a", "F32", "3", "0,12") "}",
        "{" TENSOR("a", "F32", "3", "0,8") "}",
        "{" TENSOR("a", "F32", "1", "8,4") "}",
        "{" TENSOR("a", "F32", "1", "-4,0") "}",
        "{" TENSOR("a", "F32", "4294967296,4294967296", "0,0") "}",
        "{" TENSOR("a", "F32", "2", "0,8") "," TENSOR("b", "F32", "2", "0,8") "}",
        "{\"a\":7}",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        struct safetensors file;
        struct error err = {0};

        assert_false(open_with_header(&file, headers[i], &err));
        assert_says(&err, "does not fit its shape or the file");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_equal_those_of_tokenizers),
        cmocka_unit_test(a_plain_vocabulary_gives_the_same_ids),
        cmocka_unit_test(scores_are_rounded_as_tokenizers_rounds_them),
        cmocka_unit_test(other_forms_give_the_ids_of_tokenizers),
        cmocka_unit_test(a_text_may_be_given_word_by_word),
        cmocka_unit_test(pruning_keeps_the_pieces_in_use_and_can_spell_the_rest),
        cmocka_unit_test(other_tokenisers_are_refused_by_name),
        cmocka_unit_test(other_architectures_are_refused_by_name),
        cmocka_unit_test(short_floats_are_widened),
        cmocka_unit_test(a_header_that_lies_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
