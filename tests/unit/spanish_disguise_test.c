#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/language/analysis/disguise.h"
#include "common/language/lexicon/build.h"
#include "tests/unit/support.h"

typedef bool undoer(const struct disguises *, struct span, struct spelling *);

/* Forms of the words that open_disguises lists. */
static const char *const FORMS[] = {"pendejo", "pendejas", "culero",  "culeras",
                                    "cabron",  "cabrones", "chingar", "chinguen"};

static int open_disguises(void **state)
{
    struct lexicon *lexicon = lexicon_new();
    struct error err = {0};

    names_add(&lexicon->list_names, SPAN("feelings.insult"));
    lexicon->lists = allocate(1, sizeof *lexicon->lists);
    lexicon->lists[0].traits = TRAIT(INSULT);
    bool ok = lexicon_parse(lexicon, 0, SPAN("pendejo\nculero\ncabrón\nchingar\n"), &err);

    *state = disguises_new(lexicon);
    lexicon_free(lexicon);
    return !ok;
}

static int close_disguises(void **state)
{
    disguises_free(*state);
    return 0;
}

static void undoes_disguises_of_rude_words_only(void **state)
{
    static const struct {
        undoer *undo;
        const char *typed, *meant;
    } cases[] = {
        {undo_respelling, "kuleras", "culeras"},
        {undo_respelling, "cavron", "cabron"},
        {undo_respelling, "kasa", NULL},
        {undo_masks, "p*nd*ja", "pendeja"},
        {undo_masks, "cabr****", "cabrones"},
        {undo_masks, "c*sa", NULL},
        {undo_dropped_vowels, "pndjs", "pendejos"},
        {undo_dropped_vowels, "pndja", "pendeja"},
        {undo_dropped_vowels, "calera", NULL},
        {undo_dropped_vowels, "cl", NULL},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct spelling meant;

        assert_int_equal(cases[i].undo(*state, span_of(cases[i].typed), &meant),
                         cases[i].meant != NULL);
        if (cases[i].meant != NULL)
            assert_span(spelling_span(&meant), cases[i].meant);
    }
}

static void any_masks_give_a_form_that_fits(void **state)
{
    struct random random = {1};

    for (int trial = 0; trial < 2000; trial++) {
        struct span form = span_of(FORMS[random_below(&random, COUNT_OF(FORMS))]);
        struct spelling typed = spelling_from(form), meant;

        for (size_t masks = 1 + random_below(&random, 3); masks > 0; masks--)
            typed.text[1 + random_below(&random, form.len - 1)] = "*#%"[random_below(&random, 3)];
        assert_true(undo_masks(*state, spelling_span(&typed), &meant));
        assert_int_equal(meant.len, form.len);
        for (size_t i = 0; i < form.len; i++)
            assert_true(typed.text[i] < 'a' || typed.text[i] == meant.text[i]);
    }
}

static void any_digits_for_vowels_are_read_back(void **state)
{
    static const char digits[128] = {['a'] = '4', ['e'] = '3', ['i'] = '1', ['o'] = '0'};
    struct random random = {2};

    (void)state;
    for (int trial = 0; trial < 2000; trial++) {
        const char *form = FORMS[random_below(&random, COUNT_OF(FORMS))];
        struct spelling typed = spelling_from(span_of(form)), meant;

        for (size_t i = 0; i < typed.len; i++)
            if (digits[(unsigned char)form[i]] != 0 && random_below(&random, 2) != 0)
                typed.text[i] = digits[(unsigned char)form[i]];
        assert_int_equal(read_signs(spelling_span(&typed), 0, &meant),
                         !span_is(spelling_span(&typed), form));
        assert_span(spelling_span(&meant), form);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undoes_disguises_of_rude_words_only),
        cmocka_unit_test(any_masks_give_a_form_that_fits),
        cmocka_unit_test(any_digits_for_vowels_are_read_back),
    };

    return cmocka_run_group_tests(tests, open_disguises, close_disguises);
}
