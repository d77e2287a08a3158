#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/learning/linear/lookup.h"
#include "common/learning/linear/solver.h"
#include "tests/unit/support.h"

enum { NROWS = 60, NNGRAMS = SVM_LANES, PER_ROW = 5 };

/* The same rows twice: as lists of n-grams with repeats, and written out as dense values. */
struct twins {
    _Alignas(64) float dense[NROWS][NNGRAMS];
    uint32_t lists[NROWS][PER_ROW];
    struct svm_row listed[NROWS], written[NROWS];
    uint32_t all[NROWS];
    float emphases[NNGRAMS];
};

static void make_twins(struct twins *twins, uint64_t seed)
{
    struct random random = {seed};

    for (size_t j = 0; j < NNGRAMS; j++)
        twins->emphases[j] = j == 0 ? 0 : (float)(3 * random_unit(&random));
    for (uint32_t i = 0; i < NROWS; i++) {
        float factor = (float)(0.2 + random_unit(&random));
        struct svm_row row = {.prior = (float)random_unit(&random), .aggressive = i % 3 == 0};

        for (size_t k = 0; k < PER_ROW; k++) {
            uint32_t j = twins->lists[i][k] = (uint32_t)random_below(&random, NNGRAMS);

            twins->dense[i][j] += factor * sqrtf(twins->emphases[j]);
        }
        twins->all[i] = i;
        twins->listed[i] = twins->written[i] = row;
        twins->written[i].dense = twins->dense[i];
        twins->listed[i].ngrams = twins->lists[i];
        twins->listed[i].nngrams = PER_ROW;
        twins->listed[i].ngram_factor = factor;
    }
}

static void listed_ngrams_and_warm_starts_reach_the_plain_optimum(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 10; seed++) {
        struct twins twins = {0};
        struct svm_problem problem = {twins.listed,
                                      {twins.all, NROWS},
                                      .nngrams = NNGRAMS,
                                      .class_weights = {0.75, 1.5},
                                      .margin = 1};
        struct svm_solver listed, written;

        make_twins(&twins, seed);
        svm_solver_start(&listed, &problem, twins.emphases, seed);
        problem.rows = twins.written;
        problem.ndense = NNGRAMS;
        problem.nngrams = 0;
        svm_solver_start(&written, &problem, NULL, seed + 1);
        assert_true(svm_solve(&listed, 0.1, 0.1) && svm_solve(&listed, 0.5, 1e-5));
        assert_true(svm_solve(&written, 0.5, 1e-5));
        assert_float_equal(svm_solver_objective(&listed, 0.5), svm_solver_objective(&written, 0.5),
                           1e-4);
        for (size_t i = 0; i < NROWS; i++)
            assert_float_equal(svm_solver_score(&listed, &twins.listed[i]),
                               svm_solver_score(&written, &twins.written[i]), 1e-3);
        svm_solver_free(&listed);
        svm_solver_free(&written);
    }
}

static void pieces_are_cut_by_character(void **state)
{
    static const char *const expected[] = {"<ño",  "ñoñ",  "oño",   "ño>",  "<ñoñ",
                                           "ñoño", "oño>", "<ñoño", "ñoño>"};
    char endless[1000];
    struct pieces pieces;

    (void)state;
    pieces_cut(&pieces, SPAN("ñoño"));
    assert_int_equal(pieces.count, COUNT_OF(expected));
    for (size_t i = 0; i < pieces.count; i++)
        assert_span(pieces.items[i], expected[i]);
    memset(endless, 'a', sizeof endless);
    pieces_cut(&pieces, (struct span){endless, sizeof endless});
    assert_int_equal(pieces.count, 30 + 29 + 28);
}

#define PADDED(literal) ((const char[2 *WORD_SLACK]){literal})

static bool is_well_formed(const char *name)
{
    struct span rest = span_of(name);
    struct ngram ngram;

    return ngram_take(&rest, &ngram);
}

static struct gram_term term_of(const char *word)
{
    struct gram_term term = {0};

    for (int view = 0; view < NVIEWS; view++) {
        struct span text = span_after(span_of(word), (size_t)view);

        term.views[view] = (struct atom){atom_hash(text), text};
    }
    return term;
}

static void a_name_gives_back_its_key(void **state)
{
    const struct gram_term terms[] = {term_of(PADDED("abcdefghij")), term_of(PADDED("klmnopqrst")),
                                      term_of(PADDED("uvwxyz0123"))};
    struct buffer names = {0};
    struct ngram ngram;

    (void)state;
    piece_put_name(&names, SPAN("<ab"));
    for (size_t pattern = PATTERN_WORD; pattern < NPATTERNS; pattern++)
        ngram_put_name(&names, pattern, &terms[1]);

    buffer_reserve(&names, WORD_SLACK);

    struct span rest = buffer_span(&names);

    assert_true(ngram_take(&rest, &ngram) && ngram.key == piece_key(span_of(PADDED("<ab"))));
    for (size_t pattern = PATTERN_WORD; pattern < NPATTERNS; pattern++)
        assert_true(ngram_take(&rest, &ngram) && ngram.key == ngram_key(pattern, &terms[1]));
    assert_false(ngram_take(&rest, &ngram));
    assert_false(is_well_formed(PADDED("word+word solo ")));
    assert_false(is_well_formed(PADDED("word cortad")));
    assert_false(is_well_formed(PADDED("future x ")));
    buffer_free(&names);
}

/* There are more words than the lookup remembers, so they push each other out. */
static void every_weight_is_found_however_full_the_cache(void **state)
{
    enum { COUNT = 2 * REMEMBERED_WORDS };
    float *weights = allocate(COUNT / 2, sizeof *weights);
    struct buffer names = {0};
    struct buffer word = {0};
    struct lookup lookup;

    (void)state;
    for (size_t i = 0; i < COUNT / 2; i++) {
        buffer_printf(&names, "word palabra%zu ", i);
        weights[i] = (float)i;
    }
    buffer_reserve(&names, WORD_SLACK);
    lookup_build(&lookup, buffer_span(&names), weights, COUNT / 2);
    lookup.words = allocate(REMEMBERED_WORDS, sizeof *lookup.words);
    for (size_t turn = 0; turn < 2 * (size_t)COUNT; turn++) {
        size_t i = turn % COUNT;

        word.len = 0;
        buffer_reserve(&word, 2 * (size_t)WORD_SLACK);
        buffer_printf(&word, "palabra%zu", i);

        struct gram_term term = term_of(buffer_string(&word));

        assert_true(lookup_word(&lookup, &term) == (i < COUNT / 2 ? (double)i : 0));
    }
    buffer_free(&word);
    buffer_free(&names);
    free(lookup.words);
    free(lookup.buckets);
    free(weights);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listed_ngrams_and_warm_starts_reach_the_plain_optimum),
        cmocka_unit_test(pieces_are_cut_by_character),
        cmocka_unit_test(a_name_gives_back_its_key),
        cmocka_unit_test(every_weight_is_found_however_full_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
