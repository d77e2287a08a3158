#include "common/base/buffer.h"
#include "common/base/random.h"
#include "common/base/utf8.h"
#include "common/language/text/tokenize.h"
#include "tests/unit/support.h"

/* A token is shown after the letter of its kind. */
static const char KIND_LETTERS[] = "whnmlefps";

static const char *const EXAMPLES[][2] = {
    {"¡idiota! ¿estúpido?", "p¡ widiota p! p¿ westúpido p?"},
    {"gracias😀 ❤️ 🇲🇽🇲🇽 👍🏽",
     "wgracias e😀 e❤️ e🇲🇽 e🇲🇽 e👍🏽"},
    {"🤦🏻\u200d♂️1️⃣", "e🤦🏻\u200d♂️ e1️⃣"},
    {"@ana_1: #YaBasta#hoy", "m@ana_1 p: h#YaBasta h#hoy"},
    {"ve (https://t.co/a?b=1). <URL>", "wve p( lhttps://t.co/a?b=1 p) p. l<URL>"},
    {"a@example.org bit.ly/put0 hola.es que", "la@example.org lbit.ly/put0 whola p. wes wque"},
    {"3.5, 12:30 y 1d10t4", "n3.5 p, n12:30 wy w1d10t4"},
    {"p*ta put@s m@ldito id!ota mier** *risas*",
     "wp*ta wput@s wm@ldito wid!ota wmier** p* wrisas p*"},
    {"imb\u200bécil\u200b imbe\u0301cil", "wimb\u200bécil wimbe\u0301cil"},
    {"ja:) xD :v <3 dijo:Dame", "wja f:) fxD f:v f<3 wdijo p: wDame"},
    {"no...ya!!!Vete $5", "wno p... wya p!!! wVete s$ n5"},
    {" \t\n", ""},
};

static void cuts_the_examples(void **state)
{
    struct tokens tokens = {0};
    struct buffer shown = {0};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++) {
        tokenize(span_of(EXAMPLES[i][0]), &tokens);
        shown.len = 0;
        for (size_t t = 0; t < tokens.count; t++) {
            buffer_putc(&shown, KIND_LETTERS[tokens.items[t].kind]);
            buffer_put(&shown, tokens.items[t].text);
            buffer_putc(&shown, ' ');
        }
        assert_span(span_trim(buffer_span(&shown)), EXAMPLES[i][1]);
    }
    tokens_free(&tokens);
    buffer_free(&shown);
}

static void loses_and_splits_no_visible_character(void **state)
{
    static const char *const pieces[] = {"a", "ñ",    "xd",      "7",  ".", ":", ")",
                                         "@", "#",    "*",       "!",  "¿", "😀", "🇲",
                                         " ", ".com", "http://", "\n", "<", "3"};
    struct random random = {1};
    struct tokens tokens = {0};
    struct buffer text = {0}, visible = {0}, joined = {0};

    (void)state;
    for (int trial = 0; trial < 20000; trial++) {
        text.len = visible.len = joined.len = 0;
        for (size_t left = random_below(&random, 24); left > 0; left--) {
            const char *piece = pieces[random_below(&random, COUNT_OF(pieces))];

            buffer_puts(&text, piece);
            buffer_put(&visible, span_trim(span_of(piece)));
        }
        tokenize(buffer_span(&text), &tokens);
        for (size_t t = 0; t < tokens.count; t++) {
            assert_int_equal(utf8_valid_prefix(tokens.items[t].text), tokens.items[t].text.len);
            buffer_put(&joined, tokens.items[t].text);
        }
        assert_span(buffer_span(&joined), buffer_string(&visible));
    }
    tokens_free(&tokens);
    buffer_free(&text);
    buffer_free(&visible);
    buffer_free(&joined);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_the_examples),
        cmocka_unit_test(loses_and_splits_no_visible_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
