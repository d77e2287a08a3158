/* Sounds, syllables, inflection and the reduction of tokens to spellings. */
#include "common/base/random.h"
#include "common/base/utf8.h"
#include "common/language/spanish/inflect.h"
#include "common/language/spanish/sound.h"
#include "tests/unit/support.h"

enum { TRIALS = 5000 };

static bool sound_alike(struct span a, struct span b)
{
    struct spelling first = sound_of(a), second = sound_of(b);

    return span_equal(spelling_span(&first), spelling_span(&second));
}

static void names_the_confusion_between_words_that_sound_alike(void **state)
{
    static const struct {
        const char *typed, *right;
        unsigned confusions;
    } cases[] = {
        {"baca", "vaca", CONFUSES_B_V},
        {"grasias", "gracias", CONFUSES_C_S_Z},
        {"cabayo", "caballo", CONFUSES_LL_Y},
        {"jente", "gente", CONFUSES_G_J},
        {"aser", "hacer", CONFUSES_H | CONFUSES_C_S_Z},
        {"kiero", "quiero", CONFUSES_K_Q},
        {"arbol", "árbol", 0},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct span typed = span_of(cases[i].typed), right = span_of(cases[i].right);

        assert_true(sound_alike(typed, right));
        assert_int_equal(confusions_between(typed, right), cases[i].confusions);
    }
    assert_false(sound_alike(SPAN("cono"), SPAN("coño")));
    assert_false(sound_alike(SPAN("pero"), SPAN("perro")));
    assert_false(sound_alike(SPAN("guerra"), SPAN("jerra")));
}

static void counts_a_hiatus_as_two_syllables(void **state)
{
    static const struct {
        const char *word;
        unsigned count;
    } cases[] = {{"y", 1},     {"día", 2},      {"leer", 2},  {"bueno", 2}, {"quiero", 2},
                 {"aéreo", 4}, {"pingüino", 3}, {"ahora", 3}, {"búho", 2},  {"ciudad", 2}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(count_syllables(span_of(cases[i].word)), cases[i].count);
}

static void tells_laughter_from_words(void **state)
{
    static const char *const cases[][2] = {
        {"jaja", "hija"}, {"jejeje", "jefe"}, {"ahahah", "hoja"}, {"jsjsjs", "jjjj"}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(is_laughter(span_of(cases[i][0])));
        assert_false(is_laughter(span_of(cases[i][1])));
    }
}

/* The inflector's whole vocabulary is the one word in `context`. */
static bool is_the_word(const void *context, struct span word)
{
    return span_is(word, context);
}

static void find_the_word(const void *context, struct span plain, struct analyses *found)
{
    struct span word = span_of(context);

    found->count = 0;
    if (is_accenting_of(word, plain))
        analyses_add(found, word, word, guess_from_ending(word, word));
}

static struct morphology inflection_of(const char *form, const char *lemma)
{
    const struct word_finder known = {is_the_word, find_the_word, lemma};
    struct analyses found = {0};

    (span_ends(span_of(lemma), "ar") ? analyse_as_verb : analyse_as_nominal)(span_of(form), &known,
                                                                             &found);
    assert_true(found.count > 0);
    assert_span(spelling_span(&found.items[0].lemma), lemma);
    return found.items[0].morphology;
}

static void takes_slang_apart(void **state)
{
    (void)state;
    assert_int_equal(inflection_of("tuiteaban", "tuitear").tense, IMPERFECT);
    assert_int_equal(inflection_of("chingué", "chingar").tense, PRETERITE);
    assert_int_equal(inflection_of("chingues", "chingar").tense, PRESENT_SUBJUNCTIVE);
    assert_int_equal(inflection_of("chíngatelo", "chingar").tense, IMPERATIVE);
    assert_int_equal(inflection_of("chíngatelo", "chingar").clitics, 2);
    assert_int_equal(inflection_of("chíngatelo", "chingar").clitic_person, 2);
    assert_int_equal(inflection_of("chairas", "chairo").gender, FEMININE);
    assert_int_equal(inflection_of("mamones", "mamón").number, PLURAL);
    assert_int_equal(inflection_of("naquito", "naco").degree, DIMINUTIVE);
    assert_int_equal(inflection_of("mamoncito", "mamón").degree, DIMINUTIVE);
    assert_int_equal(inflection_of("pendejote", "pendejo").degree, AUGMENTATIVE);
    assert_int_equal(inflection_of("naquísimas", "naco").degree, SUPERLATIVE);
}

static void finds_any_regular_word_from_its_forms(void **state)
{
    static const char *const forms[][2] = {{"ar", "amos"}, {"ar", "aste"}, {"ar", "aron"},
                                           {"ar", "ando"}, {"ar", "arle"}, {"o", "os"},
                                           {"o", "as"},    {"o", "ito"},   {"o", "ísima"}};
    struct random random = {1};

    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const char *const *endings = forms[random_below(&random, COUNT_OF(forms))];
        char stem[6] = {0}, lemma[16], form[16];

        for (size_t i = 0; i < 5; i++)
            stem[i] = (i % 2 != 0 ? "aeiou" : "bfjmp")[random_below(&random, 5)];
        stpcpy(stpcpy(lemma, stem), endings[0]);
        stpcpy(stpcpy(form, stem), endings[1]);
        inflection_of(form, lemma);
    }
}

static struct spelling spelt(struct span text, enum token_kind kind)
{
    struct spelling spelling;

    spelling_of_token(&(struct token){.text = text, .kind = kind}, &spelling);
    return spelling;
}

static void reduces_tokens_to_spellings(void **state)
{
    static const struct {
        const char *typed, *spelling;
        enum token_kind kind;
    } cases[] = {
        {"IMBÉCIL", "imbécil", TOKEN_WORD}, {"ｉｍｂe\u0301ｃｉｌ", "imbécil", TOKEN_WORD},
        {"AN\u0303O", "año", TOKEN_WORD},   {"\u0440ut\u043e", "puto", TOKEN_WORD},
        {"Привет", "привет", TOKEN_WORD},   {"noooooo", "nooo", TOKEN_WORD},
        {"#Lunes", "lunes", TOKEN_HASHTAG}, {"@ana", "@user", TOKEN_MENTION},
        {"!!!!!", "!!", TOKEN_PUNCTUATION}, {":)))", ":)", TOKEN_EMOTICON},
        {"👍🏽", "👍", TOKEN_EMOJI},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct spelling spelling = spelt(span_of(cases[i].typed), cases[i].kind);

        assert_span(spelling_span(&spelling), cases[i].spelling);
    }
}

/* Returns its length; `word` is left with a NUL and more after it. */
static size_t random_word(struct random *random, char word[static 256])
{
    static const char *const letters[] = {"a", "a", "E", "o", "u", "h", "l", "c",
                                          "Q", "g", "v", "S", "Á", "í", "ñ", "ü"};
    size_t kinds = random_below(random, 2) != 0 ? 12 : COUNT_OF(letters);
    char *end = word;

    memset(word, 0, 256);
    for (size_t left = 1 + random_below(random, random_below(random, 4) != 0 ? 12 : 90); left > 0;
         left--)
        end = stpcpy(end, letters[random_below(random, kinds)]);
    return (size_t)(end - word);
}

static void the_three_ways_to_spell_a_word_agree(void **state)
{
    struct random random = {2};

    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[256];
        struct span word = {text, random_word(&random, text)};
        struct spelling plain = spelt(word, TOKEN_WORD), quick;
        struct typing typing;

        assert_int_equal(utf8_valid_prefix(spelling_span(&plain)), plain.len);
        if (spell_ascii_word(word, &quick, &typing))
            assert_true(span_equal(spelling_span(&quick), spelling_span(&plain)));
        /* An invisible character forces the general path. */
        word.len = (size_t)(stpcpy(text + word.len, "\u200b") - text);
        struct spelling general = spelt(word, TOKEN_WORD);

        assert_true(span_equal(spelling_span(&general), spelling_span(&plain)));
    }
}

static void accents_never_change_the_sound(void **state)
{
    struct random random = {3};

    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[256];
        struct spelling spelling =
            spelt((struct span){text, random_word(&random, text)}, TOKEN_WORD);
        struct span word = spelling_span(&spelling);
        struct spelling plain = unaccented(word);

        assert_int_equal(utf8_length(spelling_span(&plain)), utf8_length(word));
        assert_true(sound_alike(word, spelling_span(&plain)));
        assert_int_equal(confusions_between(word, spelling_span(&plain)), 0);
        assert_in_range(count_syllables(word), 1, utf8_length(word));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_confusion_between_words_that_sound_alike),
        cmocka_unit_test(counts_a_hiatus_as_two_syllables),
        cmocka_unit_test(tells_laughter_from_words),
        cmocka_unit_test(takes_slang_apart),
        cmocka_unit_test(finds_any_regular_word_from_its_forms),
        cmocka_unit_test(reduces_tokens_to_spellings),
        cmocka_unit_test(the_three_ways_to_spell_a_word_agree),
        cmocka_unit_test(accents_never_change_the_sound),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
