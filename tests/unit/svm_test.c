#include <stdio.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/learning/linear/scorer.h"
#include "common/learning/linear/solver.h"
#include "tests/unit/support.h"

enum { NROWS = 60, NNGRAMS = SVM_LANES, PER_ROW = 5 };

/* The same rows twice: as lists of n-grams with repeats, and written out as dense values. */
struct twins {
    _Alignas(64) float dense[NROWS][NNGRAMS];
    uint32_t lists[NROWS][PER_ROW];
    struct svm_row listed[NROWS], written[NROWS];
    struct svm_case cases[NROWS];
    float emphases[NNGRAMS];
};

static void make_twins(struct twins *twins, uint64_t seed)
{
    struct random random = {seed};

    for (size_t j = 0; j < NNGRAMS; j++)
        twins->emphases[j] = j == 0 ? 0 : (float)(3 * random_unit(&random));
    for (uint32_t i = 0; i < NROWS; i++) {
        float factor = (float)(0.2 + random_unit(&random));
        bool positive = i % 3 == 0;

        for (size_t k = 0; k < PER_ROW; k++) {
            uint32_t j = twins->lists[i][k] = (uint32_t)random_below(&random, NNGRAMS);

            twins->dense[i][j] += factor * sqrtf(twins->emphases[j]);
        }
        twins->cases[i] = (struct svm_case){i, (float)random_unit(&random), positive ? 1.5F : 0.75F,
                                            positive ? 1 : -1};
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
        struct svm_problem problem = {twins.listed, .ncases = NROWS, .nngrams = NNGRAMS,
                                      .constant = 1, .margin = 1};
        struct svm_solver listed, written;

        make_twins(&twins, seed);
        problem.cases = memcpy(allocate(1, sizeof twins.cases), twins.cases, sizeof twins.cases);
        svm_solver_start(&listed, &problem, twins.emphases, seed);
        problem.cases = memcpy(allocate(1, sizeof twins.cases), twins.cases, sizeof twins.cases);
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

/* There are more words than a scorer remembers, and more outputs than it sums at once. */
static void every_weight_is_found_however_full_the_cache(void **state)
{
    enum { NKNOWN = 40000, NOUTPUTS = 11 };
    struct task task = {0};
    struct ngram_table table = ngram_table_new(NKNOWN, NOUTPUTS);
    char word[2 * WORD_SLACK] = {0};
    double scores[NOUTPUTS];

    (void)state;
    for (size_t k = 0; k < NOUTPUTS; k++)
        task_add_head(&task, (struct span){&"abcdefghijk"[k], 1}, NULL);
    for (size_t i = 0; i < NKNOWN; i++) {
        snprintf(word, sizeof word, "palabra%zu", i);

        struct gram_term term = term_of(word);

        table.keys[i] = ngram_key(PATTERN_WORD, &term);
        for (size_t k = 0; k < NOUTPUTS; k++)
            ngram_table_row(&table, i + 1)[k] = (float)(i + k);
    }
    struct svm_model *model = svm_model_new(&task, &(struct needs){0});

    ngram_table_index(&table);
    svm_model_set_ngrams(model, table);

    struct scorer *scorer = scorer_open(&model->model);

    for (size_t turn = 0; turn < 4 * (size_t)NKNOWN; turn++) {
        size_t i = turn % (2 * (size_t)NKNOWN), k = turn % NOUTPUTS;
        struct post_token token = {
            .word = {word, (size_t)snprintf(word, sizeof word, "palabra%zu", i)}};

        scorer_score(scorer, &(struct post){.tokens = &token, .ntokens = 1}, 1, scores);
        assert_true(scores[k] == (i < NKNOWN ? (double)(i + k) * ngram_factor(1) : 0));
    }
    scorer_close(scorer);
    model_close(&model->model);
    task_free(&task);
}

/* With --worst-part, whatever stands around a short post can lower its score only so far. */
static void no_padding_hides_a_window(void **state)
{
    enum { MOST = 40, CORE = 4 };
    const struct score_rule rule = worst_part_rule(0);
    double sums[MOST + 1][WEIGHT_LANES] = {0}, peaks[WEIGHT_LANES];
    struct random random = {1};

    (void)state;
    for (int trial = 0; trial < 500; trial++) {
        size_t count = CORE + random_below(&random, MOST - CORE + 1);
        size_t at = random_below(&random, count - CORE + 1);
        struct term_sums padded = {sums, count}, alone = {sums + at, CORE};

        for (size_t i = 0; i < count; i++)
            sums[i + 1][0] =
                sums[i][0] + (i >= at && i < at + CORE ? 1 : -5) * random_unit(&random);
        find_peaks(alone, PASSAGES_ALWAYS, peaks);

        double core_peak = peaks[0];

        find_peaks(padded, PASSAGES_ALWAYS, peaks);
        assert_true(peaks[0] == locate_peak(padded, 0, PASSAGES_ALWAYS, 0, count).peak);
        assert_true(judge_sums(&rule, 0, sums[count][0], peaks[0], count).score
                    >= core_peak - 0.2001);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listed_ngrams_and_warm_starts_reach_the_plain_optimum),
        cmocka_unit_test(no_padding_hides_a_window),
        cmocka_unit_test(pieces_are_cut_by_character),
        cmocka_unit_test(a_name_gives_back_its_key),
        cmocka_unit_test(every_weight_is_found_however_full_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
