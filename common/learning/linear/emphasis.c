#include "common/learning/linear/emphasis.h"

#include "common/base/memory.h"
#include "common/learning/linear/base.h"

const struct balance BALANCES[NREGIMES] = {
    [REGIME_FRESH] = {.linguistic = 2, .vectors = 1, .ngrams = 4, .margin = 1, .usual_cost = 0.125},
    [REGIME_ADAPTING] =
        {.linguistic = 1.25, .vectors = 1, .ngrams = 4, .margin = 3, .usual_cost = 0.05},
    [REGIME_PATCHING] = {.ngrams = 4, .margin = 0.25, .usual_cost = 0.3},
};

double feature_emphasis(const struct svm_corpus *corpus, size_t feature)
{
    return corpus->base != NULL ? base_feature_emphasis(corpus->base, feature) : 1;
}

/* Wang and Manning (2012) weigh an n-gram by the log of how much commoner it is in one class.
 * Here leaning to the harmless class counts for less: the ways of being harmless are endless, and
 * those of one corpus say little about the next. */
static float leaning_of(float nrows, float npositive, const double sizes[2])
{
    const float harmless_discount = 0.6F, least = 0.2F;
    float odds = (float)((sizes[0] + 1) / (sizes[1] + 1));
    float leaning = logf((npositive + 1) * odds / (nrows - npositive + 1));

    return least + (leaning > 0 ? leaning : -harmless_discount * leaning);
}

static float ngram_emphasis(const struct output_fit *fit, uint32_t ngram, float nrows,
                            float npositive, const double sizes[2])
{
    const struct svm_corpus *corpus = fit->design->corpus;
    size_t pattern = corpus->inventory.patterns[ngram];
    float rarity = 1 + logf((float)(sizes[0] + sizes[1] + 1) / (nrows + 1));
    float usual = PATTERNS[pattern].emphasis * rarity;
    float leaning = leaning_of(nrows, npositive, sizes);
    float fresh = usual * leaning * sqrtf(leaning);

    if (fit->regime == REGIME_FRESH)
        return fresh;
    return base_ngram_emphasis(fit->regime, pattern, base_weight(corpus->base, ngram, fit->output),
                               fresh, usual * leaning);
}

float *ngram_emphases(const struct output_fit *fit, struct subset rows,
                      const struct ngram_tally *tallies, const double sizes[2])
{
    const struct svm_corpus *corpus = fit->design->corpus;
    const struct inventory *inventory = &corpus->inventory;
    const unsigned unused = corpus->options->unused_patterns;
    const float min_rows = fit->regime == REGIME_PATCHING ? 1 : (float)corpus->min_rows;
    struct ngram_tally *positives = allocate(inventory->names.count, sizeof *positives);
    float *emphases = allocate(inventory->names.count, sizeof *emphases);
    double total = 0, lengths = 0;

    for (const uint32_t *row = rows.rows; row < rows.rows + rows.count; row++) {
        float target = examples_targets(corpus->examples, *row)[fit->output];

        if (target > 0)
            inventory_tally_row(inventory, *row, target, positives);
        lengths += 1 / pow(fit->design->rows[*row].ngram_factor, 2);
    }
    for (uint32_t j = 0; j < inventory->names.count; j++) {
        float fewest = inventory->patterns[j] == PATTERN_CHARS ? FEWEST_TO_BE_LEGIBLE : min_rows;

        if (tallies[j].rows >= fewest && (unused >> inventory->patterns[j] & 1) == 0)
            emphases[j] = ngram_emphasis(fit, j, tallies[j].rows, positives[j].rows, sizes);
        total += emphases[j] * tallies[j].rows;
    }
    for (size_t j = 0; total > 0 && j < inventory->names.count; j++)
        emphases[j] *= (float)(BALANCES[fit->regime].ngrams * lengths / total);
    free(positives);
    return emphases;
}
