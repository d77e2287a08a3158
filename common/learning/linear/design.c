#include "common/learning/linear/design.h"

#include "common/base/memory.h"
#include "common/learning/linear/base.h"
#include "common/learning/linear/emphasis.h"

struct usage {
    size_t nonzero;
    double squares; /* of the scaled values, zeros too */
};

static struct usage *measure_features(const struct design *design, struct subset training)
{
    const struct examples *examples = design->corpus->examples;
    struct usage *usages = allocate(examples->feature_names.count, sizeof *usages);

    for (size_t i = 0; i < training.count; i++) {
        struct feature_row row = examples_features(examples, training.rows[i]);

        for (size_t k = 0; k < row.count; k++) {
            double value = scale_value(&design->scales[row.numbers[k]], row.values[k]);

            usages[row.numbers[k]].nonzero++;
            usages[row.numbers[k]].squares += value * value;
        }
    }
    for (size_t j = 0; j < examples->feature_names.count; j++)
        usages[j].squares += (double)(training.count - usages[j].nonzero)
            * pow(scale_value(&design->scales[j], 0), 2);
    return usages;
}

static void stretch_block(struct design *design, const struct usage *usages, size_t nrows,
                          const char *prefix, double share)
{
    const struct names *names = &design->corpus->examples->feature_names;
    double squares = 0;

    for (uint32_t j = 0; j < names->count; j++)
        if (span_starts(names_get(names, j), prefix))
            squares += usages[j].squares * feature_emphasis(design->corpus, j);

    bool as_given = design->options->scaling == SCALING_NONE || squares == 0;

    for (uint32_t j = 0; j < names->count; j++)
        if (span_starts(names_get(names, j), prefix))
            design->stretches[j] = as_given ? 1
                                            : (float)sqrt(feature_emphasis(design->corpus, j)
                                                          * share * (double)nrows / squares);
}

/* Vector instructions make a dense column cheaper than a sparse one that a fifth of rows have.
 * Returns the number of sparse values. */
static size_t place_features(struct design *design, const struct usage *usages, size_t nrows)
{
    size_t nvalues = 0;

    for (size_t j = 0; j < design->corpus->examples->feature_names.count; j++) {
        bool dense = design->scales[j].centre != 0 || 5 * usages[j].nonzero > nrows;

        design->dense_places[j] = dense ? (uint32_t)design->ndense++ : NAME_MISSING;
        nvalues += dense ? 0 : usages[j].nonzero;
    }
    design->ndense += -design->ndense % SVM_LANES;
    return nvalues;
}

static void fill_features(struct design *design, struct subset training)
{
    const struct examples *examples = design->corpus->examples;
    float *blank = allocate(design->ndense, sizeof *blank);
    size_t nvalues = 0;

    for (size_t j = 0; j < examples->feature_names.count; j++)
        if (design->dense_places[j] != NAME_MISSING)
            blank[design->dense_places[j]] =
                scale_value(&design->scales[j], 0) * design->stretches[j];
    for (size_t i = 0; i < training.count; i++) {
        struct feature_row features = examples_features(examples, training.rows[i]);
        struct svm_row *row = &design->rows[training.rows[i]];
        float *dense = design->dense + i * design->ndense;
        size_t start = nvalues;

        row->dense = memcpy(dense, blank, design->ndense * sizeof *blank);
        for (size_t k = 0; k < features.count; k++) {
            uint16_t j = features.numbers[k];
            float value =
                scale_value(&design->scales[j], features.values[k]) * design->stretches[j];

            if (design->dense_places[j] != NAME_MISSING) {
                dense[design->dense_places[j]] = value;
                continue;
            }
            design->numbers[nvalues] = j;
            design->values[nvalues++] = value;
        }
        row->sparse =
            (struct feature_row){design->numbers + start, design->values + start, nvalues - start};
    }
    free(blank);
}

static struct svm_row row_without_features(const struct svm_corpus *corpus, uint32_t number)
{
    struct inventory_row row = inventory_row(&corpus->inventory, number);

    return (struct svm_row){.ngrams = row.ngrams.items,
                            .nngrams = row.ngrams.count,
                            .ngram_factor = ngram_factor(row.nterms)};
}

static struct scale *choose_scales(const struct svm_corpus *corpus,
                                   const struct svm_options *options, struct subset training)
{
    size_t count = corpus->examples->feature_names.count;

    if (corpus->base == NULL)
        return scaling_fit(corpus->examples, training, options->scaling);
    return memcpy(allocate(count, sizeof(struct scale)), corpus->base->model->scales,
                  count * sizeof(struct scale));
}

void design_make(struct design *design, const struct svm_corpus *corpus, struct subset training)
{
    const struct svm_options *options = corpus->options;
    const struct balance *balance =
        &BALANCES[corpus->base != NULL ? REGIME_ADAPTING : REGIME_FRESH];
    size_t nfeatures = corpus->examples->feature_names.count;

    *design = (struct design){
        .corpus = corpus,
        .options = options,
        .worst_part = corpus->base != NULL
            ? corpus->base->model->rules[0].passages == PASSAGES_ALWAYS && !options->no_passages
            : options->worst_part,
        .rows = allocate(corpus->examples->count, sizeof *design->rows),
        .scales = choose_scales(corpus, options, training),
        .stretches = allocate(nfeatures, sizeof *design->stretches),
        .dense_places = allocate(nfeatures, sizeof *design->dense_places),
    };
    struct usage *usages = measure_features(design, training);
    size_t nvalues = place_features(design, usages, training.count);

    stretch_block(design, usages, training.count, "lf.", balance->linguistic);
    stretch_block(design, usages, training.count, "emb.", balance->vectors);
    free(usages);
    design->dense = allocate_aligned(training.count * design->ndense, sizeof *design->dense);
    design->numbers = allocate(nvalues, sizeof *design->numbers);
    design->values = allocate(nvalues, sizeof *design->values);
    for (size_t i = 0; i < training.count; i++)
        design->rows[training.rows[i]] = row_without_features(corpus, training.rows[i]);
    fill_features(design, training);
}

void design_free(struct design *design)
{
    free(design->rows);
    free(design->scales);
    free(design->stretches);
    free(design->dense_places);
    free(design->dense);
    free(design->numbers);
    free(design->values);
    *design = (struct design){0};
}
