/* Each shortcut is checked against the slow way that defines it, on random data. */
#include <math.h>

#include "common/base/random.h"
#include "common/tools/metrics/bootstrap.h"
#include "common/tools/metrics/curve.h"
#include "common/tools/metrics/gain.h"
#include "tests/unit/support.h"

enum { MAX_ROWS = 600 };

struct sample {
    size_t count;
    float values[MAX_ROWS];
    bool labels[MAX_ROWS];
};

static struct levels levels_of(const struct sample *sample)
{
    struct histogram histogram = {0};
    size_t rows[2] = {0, 0};

    for (size_t i = 0; i < sample->count; i++) {
        histogram_add(&histogram, sample->values[i], sample->labels[i]);
        rows[sample->labels[i]]++;
    }
    return histogram_levels(&histogram, rows);
}

/* Ascending, with ties, zeros, both signs, and stretches in which one class prevails. */
static struct sample random_sample(struct random *random)
{
    struct sample sample = {.count = 2 + random_below(random, 120)};
    double value = -(double)random_below(random, 30), chance = 0.5;
    double step = random_unit(random);

    for (size_t i = 0; i < sample.count; i++) {
        value += random_unit(random) < step;
        if (random_below(random, 20) == 0)
            chance = random_unit(random) * 1.6 - 0.3;
        sample.values[i] = (float)(value / 7);
        sample.labels[i] = random_unit(random) < chance;
    }
    return sample;
}

static void auc_is_the_share_of_pairs_won(void **state)
{
    struct random random = {1};

    (void)state;
    for (int trial = 0; trial < 200; trial++) {
        struct sample sample = random_sample(&random);
        double won = 0, pairs = 0;

        for (size_t i = 0; i < sample.count; i++)
            sample.values[i] *= random_below(&random, 2) ? 1 : -1e20F;
        for (size_t i = 0; i < sample.count; i++)
            for (size_t j = 0; j < sample.count; j++)
                if (sample.labels[i] && !sample.labels[j]) {
                    won += (sample.values[i] > sample.values[j]) * 0.5
                        + (sample.values[i] >= sample.values[j]) * 0.5;
                    pairs++;
                }

        struct levels levels = levels_of(&sample);

        assert_float_equal(curve_roc_auc(&levels), ratio(won, pairs), 1e-7);
        free(levels.items);
    }
}

static double entropy(const struct sample *sample, size_t from, size_t to)
{
    size_t aggressive = 0;

    for (size_t i = from; i < to; i++)
        aggressive += sample->labels[i];

    double p = ratio(aggressive, to - from);

    return p > 0 && p < 1 ? -p * log2(p) - (1 - p) * log2(1 - p) : 0;
}

/* Fayyad and Irani's recursion as published, trying every cut. */
static double binned_entropy(const struct sample *sample, size_t from, size_t to)
{
    double n = (double)(to - from), whole = entropy(sample, from, to), least = whole;
    size_t cut = 0, candidates = 0;

    for (size_t i = from + 1; i < to; i++) {
        double after =
            ((i - from) * entropy(sample, from, i) + (to - i) * entropy(sample, i, to)) / n;

        if (sample->values[i - 1] == sample->values[i])
            continue;
        candidates++;
        if (after < least - 1e-12) {
            least = after;
            cut = i;
        }
    }

    double left = cut > 0 ? entropy(sample, from, cut) : 0;
    double right = cut > 0 ? entropy(sample, cut, to) : 0;

    if (cut == 0 || (whole - least) * n <= log2(candidates * 7.0) - 2 * (whole - left - right))
        return whole;
    return ((cut - from) * binned_entropy(sample, from, cut)
            + (to - cut) * binned_entropy(sample, cut, to))
        / n;
}

static double gain_of(const struct sample *sample, const double *table)
{
    struct histogram values = {0};
    uint32_t labels[MAX_ROWS];
    size_t rows[2] = {0, 0};

    for (uint32_t i = 0; i < sample->count; i++) {
        histogram_add(&values, sample->values[i], i);
        labels[i] = sample->labels[i];
        rows[labels[i]]++;
    }
    histogram_sort(&values);

    double gain = information_gain(&values, &(struct labelling){labels, rows, 2}, table);

    histogram_free(&values);
    return gain;
}

static void gain_is_that_of_trying_every_cut(void **state)
{
    struct random random = {2};
    double *table = gain_table(MAX_ROWS);
    size_t informative = 0;

    (void)state;
    for (int trial = 0; trial < 1000; trial++) {
        struct sample sample = random_sample(&random);
        double gain = entropy(&sample, 0, sample.count) - binned_entropy(&sample, 0, sample.count);

        assert_float_equal(gain_of(&sample, table), gain, 1e-7);
        informative += gain > 0;
    }
    assert_in_range(informative, 300, 900);
    free(table);
}

/* The rows are true negatives, false positives, false negatives and true positives. */
static double f1_of_rows(void *context, const size_t *rows)
{
    (void)context;
    return 2.0 * rows[3] / (2.0 * rows[3] + rows[1] + rows[2]);
}

static struct interval interval_of_f1(const size_t rows[4])
{
    return bootstrap(rows, 4, f1_of_rows, NULL, BOOTSTRAP_SEED).interval;
}

static void interval_holds_95_percent_of_row_resamples(void **state)
{
    const struct interval interval = interval_of_f1((size_t[]){600, 90, 70, 240});
    struct random random = {3};
    size_t below = 0, above = 0;

    (void)state;
    for (int trial = 0; trial < 4000; trial++) {
        size_t drawn[4] = {0};

        for (int i = 0; i < 1000; i++) {
            size_t row = random_below(&random, 1000);

            drawn[(row >= 600) + (row >= 690) + (row >= 760)]++;
        }
        below += f1_of_rows(NULL, drawn) < interval.low;
        above += f1_of_rows(NULL, drawn) > interval.high;
    }
    assert_in_range(below, 65, 135);
    assert_in_range(above, 65, 135);
}

static void interval_narrows_with_the_root_of_the_rows(void **state)
{
    struct interval wide = interval_of_f1((size_t[]){600, 90, 70, 240});
    struct interval narrow = interval_of_f1((size_t[]){6000000, 900000, 700000, 2400000});

    (void)state;
    assert_float_equal((wide.high - wide.low) / (narrow.high - narrow.low), 100, 8);
    assert_true(narrow.low < 0.75 && narrow.high > 0.75);
}

/* With uniform, calibrated probabilities, the true precision from t up is (1 + t) / 2. */
static void threshold_seldom_falls_short_of_its_precision(void **state)
{
    struct random random = {4};
    size_t short_of_it = 0, timid = 0;

    (void)state;
    for (int trial = 0; trial < 500; trial++) {
        struct sample sample = {.count = MAX_ROWS};

        for (size_t i = 0; i < sample.count; i++) {
            sample.values[i] = (float)random_unit(&random);
            sample.labels[i] = random_unit(&random) < sample.values[i];
        }

        struct levels levels = levels_of(&sample);
        double precision = (1 + curve_for_precision(&levels, 0.8, 0).threshold) / 2;

        short_of_it += precision < 0.8;
        timid += precision > 0.92;
        free(levels.items);
    }
    assert_in_range(short_of_it, 0, 25);
    assert_in_range(timid, 0, 25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auc_is_the_share_of_pairs_won),
        cmocka_unit_test(gain_is_that_of_trying_every_cut),
        cmocka_unit_test(interval_holds_95_percent_of_row_resamples),
        cmocka_unit_test(interval_narrows_with_the_root_of_the_rows),
        cmocka_unit_test(threshold_seldom_falls_short_of_its_precision),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
