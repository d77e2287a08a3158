#include "common/learning/linear/emphasis.h"

#include "common/base/memory.h"

const struct balance BALANCES[NREGIMES] = {
    [REGIME_FRESH] = {.linguistic = 2, .vectors = 1, .ngrams = 4, .margin = 1, .usual_cost = 0.125},
    [REGIME_ADAPTING] =
        {.linguistic = 1.25, .vectors = 1, .ngrams = 4, .margin = 3, .usual_cost = 0.05},
    [REGIME_PATCHING] = {.ngrams = 4, .margin = 0.25, .usual_cost = 0.3},
};

enum regime regime_of(const struct svm_corpus *corpus, struct subset training)
{
    const double most_mistakes_in_a_fair_sample = 0.4;
    double mistakes = 0;

    if (corpus->base == NULL)
        return REGIME_FRESH;
    for (const uint32_t *row = training.rows; row < training.rows + training.count; row++)
        mistakes += (corpus->priors[*row][SCOPE_POST] > 0) != corpus->examples->items[*row].stratum;
    return corpus->inventory.names.count > 0
            && mistakes > most_mistakes_in_a_fair_sample * (double)training.count
        ? REGIME_PATCHING
        : REGIME_ADAPTING;
}

double feature_emphasis(const struct svm_corpus *corpus, size_t feature)
{
    return corpus->base != NULL ? pow(0.01 + fabsf(corpus->base->feature_weights[feature]), 1.5)
                                : 1;
}

/* Wang and Manning (2012) weigh an n-gram by the log of how much commoner it is in one class.
 * Here leaning to the harmless class counts for less: the ways of being harmless are endless, and
 * those of one corpus say little about the next. */
static double leaning_of(const struct ngram_tally *tally, const double class_sizes[2])
{
    const double harmless_discount = 0.6, least = 0.2;
    double leaning =
        log((tally->rows[1] + 1) * class_sizes[0] / ((tally->rows[0] + 1) * class_sizes[1]));

    return least + (leaning > 0 ? leaning : -harmless_discount * leaning);
}

static double ngram_emphasis(const struct svm_corpus *corpus, enum regime regime, size_t ngram,
                             const struct ngram_tally *tally, const double class_sizes[2])
{
    double nrows = tally->rows[0] + tally->rows[1];
    double rarity = 1 + log((class_sizes[0] + class_sizes[1] + 1) / (nrows + 1));
    double leaning = leaning_of(tally, class_sizes);
    double usual = PATTERNS[corpus->inventory.patterns[ngram]].emphasis;
    double fresh = usual * rarity * leaning * sqrt(leaning);

    if (regime == REGIME_FRESH)
        return fresh;

    double known = corpus->base_weights[ngram];

    if (regime == REGIME_PATCHING)
        return fresh / (1 + 100 * fabs(known));
    return 0.015 * fresh + sqrt(usual * rarity * leaning) * (known > 0 ? known : -0.3 * known);
}

float *ngram_emphases(const struct svm_corpus *corpus, struct subset rows, enum regime regime,
                      unsigned unused_patterns)
{
    const struct inventory *inventory = &corpus->inventory;
    struct ngram_tally *tallies = inventory_tally(inventory, corpus->examples, rows);
    float *emphases = allocate(inventory->names.count, sizeof *emphases);
    size_t naggressive = examples_count_positive(corpus->examples, rows, 0);
    double class_sizes[2] = {(double)(rows.count - naggressive), (double)naggressive};
    double total = 0, lengths = 0;

    for (size_t j = 0; j < inventory->names.count; j++) {
        size_t count = tallies[j].rows[0] + tallies[j].rows[1];

        if (count >= corpus->min_rows && (unused_patterns >> inventory->patterns[j] & 1) == 0)
            emphases[j] = (float)ngram_emphasis(corpus, regime, j, &tallies[j], class_sizes);
        total += (double)emphases[j] * (double)count;
    }
    for (size_t i = 0; total > 0 && i < rows.count; i++)
        lengths += pow(inventory->factors[rows.rows[i]], -2);
    for (size_t j = 0; total > 0 && j < inventory->names.count; j++)
        emphases[j] *= (float)(BALANCES[regime].ngrams * lengths / total);
    free(tallies);
    return emphases;
}
