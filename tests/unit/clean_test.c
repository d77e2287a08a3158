#include <stdlib.h>
#include <utf8proc.h>

#include "common/base/random.h"
#include "common/base/utf8.h"
#include "common/language/text/clean.h"
#include "common/language/text/unicode.h"
#include "tests/unit/support.h"

static bool clean(struct span text, struct buffer *out)
{
    char *copy = malloc(text.len + CLEAN_SLACK);

    memset(mempcpy(copy, text.data, text.len), 'X', CLEAN_SLACK);
    out->len = 0;

    bool ok = clean_text((struct span){copy, text.len}, out);

    free(copy);
    return ok;
}

static void cleans_as_the_paper_does(void **state)
{
    static const char *const cases[][2] = {
        {"", ""},
        {" \t#YaBasta,\r\n  ÑOÑO # Él ", "yabasta, ñoño él"},
        {"quince letras y  dos espacios", "quince letras y dos espacios"},
        {"imb\u200bé\u00adcil \ufeff\u200fya\u00a0\u2003no\x01", "imbécil ya no"},
        {"IMBE\u0301CIL e\u200d\u0301", "imbécil é"},
        {"3×2 ß ȺȺȺ ДА ｉｍＢ", "3×2 ß ⱥⱥⱥ да ｉｍｂ"},
        {"👩🏽\u200d🔬\u200d ❤\ufe0f 🇲🇽 a\ufe0f",
         "👩🏽\u200d🔬 ❤\ufe0f 🇲🇽 a"},
        {"#\ufe0f\u20e3 1\ufe0f\u20e3", "#\ufe0f\u20e3 1\ufe0f\u20e3"},
    };
    struct buffer out = {0};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(clean(span_of(cases[i][0]), &out));
        assert_span(buffer_span(&out), cases[i][1]);
    }
    buffer_free(&out);
}

static void refuses_what_is_not_utf8(void **state)
{
    static const char *const cases[] = {"a\xF1o", "\xC3", "\xC0\x80", "\xED\xA0\x80", "😀\xF0\x9F"};
    struct buffer out = {0};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(clean(span_of(cases[i]), &out));
        assert_int_equal(out.len, 0);
    }
    buffer_free(&out);
}

/* The definition, one character at a time, for text without emoji. */
static char *clean_slowly(struct span text)
{
    struct buffer out = {0};

    while (text.len > 0) {
        struct rune rune = utf8_decode(text.data, span_end(text));
        enum character_class class = character_class(rune.code);

        if (class == CHARACTER_SPACE || class == CHARACTER_LINE_BREAK)
            buffer_puts(&out, out.len == 0 || span_ends(buffer_span(&out), " ") ? "" : " ");
        else if (class != CHARACTER_INVISIBLE && rune.code != '#')
            utf8_append(&out, utf8proc_tolower(rune.code));
        text = span_after(text, rune.len);
    }
    out.len -= span_ends(buffer_span(&out), " ");

    char *composed = (char *)utf8proc_NFC((const uint8_t *)buffer_string(&out));

    buffer_free(&out);
    return composed;
}

static void assert_agrees(struct buffer *text, struct buffer *out)
{
    char *expected = clean_slowly(buffer_span(text));

    assert_true(clean(buffer_span(text), out));
    assert_span(buffer_span(out), expected);
    free(expected);
    text->len = 0;
}

static void fast_paths_agree_on_every_character(void **state)
{
    struct buffer text = {0}, out = {0};

    (void)state;
    for (int32_t code = 1; code < 0x30000; code++) {
        if (!utf8proc_codepoint_valid(code) || character_class(code) == CHARACTER_EMOJI)
            continue;
        utf8_append(&text, code >= 0x1100 && code <= 0x11FF ? 0x1100 : 'a');
        utf8_append(&text, code);
        assert_agrees(&text, &out);
    }
    buffer_free(&text);
    buffer_free(&out);
}

static void fast_paths_agree_on_random_texts(void **state)
{
    static const char *const pieces[] = {"a",  "Z", " ", " ",      "PALABRAS largas", "#",     "\n",
                                         "@[", "Ñ", "¿", "\u0301", "\u0323",          "\u200b"};
    struct random random = {1};
    struct buffer text = {0}, out = {0};

    (void)state;
    for (int round = 0; round < 5000; round++) {
        for (size_t count = random_below(&random, 25); count > 0; count--)
            buffer_puts(&text, pieces[random_below(&random, COUNT_OF(pieces))]);
        assert_agrees(&text, &out);
    }
    buffer_free(&text);
    buffer_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cleans_as_the_paper_does),
        cmocka_unit_test(refuses_what_is_not_utf8),
        cmocka_unit_test(fast_paths_agree_on_every_character),
        cmocka_unit_test(fast_paths_agree_on_random_texts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
