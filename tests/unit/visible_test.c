#include <utf8proc.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/utf8.h"
#include "common/language/text/tokenize.h"
#include "common/language/text/visible.h"
#include "tests/unit/support.h"

/* With its slack, which is not blank. The caller frees the data. */
static struct span padded(struct span text)
{
    char *copy = allocate(text.len + 16, 1);

    memset(mempcpy(copy, text.data, text.len), '*', 16);
    return (struct span){copy, text.len};
}

static void assert_shows(const char *typed, const char *seen)
{
    struct visible visible = {0};
    struct span raw = padded(span_of(typed));

    assert_span(visible_text(&visible, raw), seen);
    visible_free(&visible);
    free((char *)raw.data);
}

static void shows_what_a_person_would_see(void **state)
{
    static const char *const cases[][2] = {
        {"<p>hola <a href=\"x\" rel='a b'>@<span>ana</span></a></p><P>ya<br/>no</p>",
         "hola @ana\nya no"},
        {"mira <img src=x alt=\"🖕\">", "mira 🖕"},
        {"<b title=\"eres un idiota\">hola</b>", "eres un idiota hola"},
        {"<!-- SC_OFF -->&lt;3&nbsp;&amp;quot;&#xE9;&Ntilde;&#55357;&#56725;", "<3 \"éÑ🖕"},
        {"\\u003cb\\u003es\\u00ed\\u003c/b\\u003e\\r\\n\\ud83d\\udd95 \\ud83d", "sí 🖕 \uFFFD"},
        {"b'\\xf0\\x9f\\x96\\x95 pa\\'l'", "🖕 pa'l"},
        {"<U+0001F595> <ed><U+00A0><U+00BD><ed><U+00B8><U+00A1> <f0><9f><96><95> s<ed>",
         "🖕 😡 🖕 sí"},
        {"Â¡estÃºpido! Ã‘ â€œyaâ€\xC2\x9D ðŸ–• ÃƒÂ©", "¡estúpido! Ñ “ya” 🖕 é"},
        {"<a:risa:123456789012345678>y<@!123456789012345678>y <t:1700000000:R>",
         EMOTE_STAND_IN "y @usuario y"},
        {"## **a** *bc* __d__ _ef_ ~~g~~ ||h|| `i` ***j*** >!k!< ~lm~", "a bc d ef g h i j k lm"},
        {"pen||dejo|| **pen**dejo pen[d](<https://example.org>)ejo", "pendejo pendejo pendejo"},
        {"> **_hola_** *p*ta* <https://example.org>", "hola p*ta https://example.org"},
        {"ca\u0301llate e&#769;l \u1100\u1161", "cállate él \uAC00"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_shows(cases[i][0], cases[i][1]);
}

static void leaves_what_only_resembles_markup(void **state)
{
    static const char *const cases[] = {
        "te odio <3",
        "a < b y c > d",
        "a <b y c> d",
        "<idiota> <url> <90>",
        "<b eres un idiota>",
        "p**a m**re",
        "p*ta m*dre p***",
        "*-* hola *-* -_- ^_^",
        "@_ana_ @ana__luz y @a__b",
        "2 * 3 * 4",
        "a || b",
        "R&B; a & b &nada;",
        "¯\\o/¯",
        "#hola >:(",
        "aquí…” SÍ… está…”",
        "[a](b)",
        "C:\\nuevo",
        "b'",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_shows(cases[i], cases[i]);
}

static struct span random_text(struct random *random)
{
    static const char *const pieces[] = {"a",          "hola",
                                         " ",          " ",
                                         "\n",         "é",
                                         "Ñ",          "\u0301",
                                         "\u0323",     "Ã",
                                         "©",          "ð",
                                         "Ÿ",          "😀",
                                         "<",          ">",
                                         "<b>",        "</p>",
                                         "<br>",       "&",
                                         "amp;",       "&#233;",
                                         "\\",         "n",
                                         "\\xc3",      "\\xa9",
                                         "*",          "**",
                                         "_",          "||",
                                         "`",          "[",
                                         "](http:)",   "<@123456789012345678>",
                                         "<img alt='", "'>",
                                         "# ",         "!",
                                         "\u212B",     "\u1100",
                                         "\u1161",     "\u0958"};
    struct buffer text = {0};

    for (size_t count = random_below(random, 20); count > 0; count--)
        buffer_puts(&text, pieces[random_below(random, COUNT_OF(pieces))]);
    struct span copy = padded(buffer_span(&text));

    buffer_free(&text);
    return copy;
}

static void tokens_come_from_slices_of_the_raw_text_in_order(void **state)
{
    struct random random = {1};
    struct visible visible = {0};
    struct tokens tokens = {0};

    (void)state;
    for (int trial = 0; trial < 20000; trial++) {
        struct span raw = random_text(&random), text = visible_text(&visible, raw);
        const char *done = raw.data;

        assert_int_equal(utf8_valid_prefix(text), text.len);
        tokenize(text, &tokens);
        for (size_t i = 0; i < tokens.count; i++) {
            struct span source = visible_source(&visible, tokens.items[i].text);

            assert_true(source.len > 0 && source.data >= done && span_end(source) <= span_end(raw));
            assert_int_equal(utf8_valid_prefix(source), source.len);
            done = span_end(source);
        }
        free((char *)raw.data);
    }
    tokens_free(&tokens);
    visible_free(&visible);
}

static void composed_and_decomposed_texts_look_the_same(void **state)
{
    struct random random = {2};
    struct visible first = {0}, second = {0};

    (void)state;
    for (int trial = 0; trial < 5000; trial++) {
        struct span raw = random_text(&random);
        char *string = string_from(raw), *nfd = (char *)utf8proc_NFD((const uint8_t *)string);
        struct span decomposed = padded(span_of(nfd));

        assert_true(span_equal(visible_text(&first, raw), visible_text(&second, decomposed)));
        free((char *)raw.data);
        free((char *)decomposed.data);
        free(string);
        free(nfd);
    }
    visible_free(&first);
    visible_free(&second);
}

static void a_limit_on_tokens_keeps_both_ends(void **state)
{
    struct tokens tokens = {.most = 64};
    struct buffer text = {0};

    (void)state;
    for (int i = 0; i < 1000; i++)
        buffer_printf(&text, "%d ", i);
    tokenize(buffer_span(&text), &tokens);
    assert_in_range(tokens.count, 48, 64);
    assert_span(tokens.items[31].text, "31");
    assert_span(tokens.items[tokens.count - 16].text, "984");
    tokens_free(&tokens);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shows_what_a_person_would_see),
        cmocka_unit_test(leaves_what_only_resembles_markup),
        cmocka_unit_test(tokens_come_from_slices_of_the_raw_text_in_order),
        cmocka_unit_test(composed_and_decomposed_texts_look_the_same),
        cmocka_unit_test(a_limit_on_tokens_keeps_both_ends),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
