#include "common/learning/linear/shortlist.h"

#include "common/base/memory.h"

struct candidate {
    uint32_t number;
    float effect;
};

static int strongest_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    if (a->effect != b->effect)
        return a->effect > b->effect ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

/* Marks in `taken` the n-grams of the inventory that the base had. */
static void keep_base(struct svm_model *model, const struct svm_corpus *corpus,
                      const struct ngram_weight *const learnt[NSCOPES], bool *taken)
{
    struct span names = buffer_span(&corpus->base->ngram_names);
    struct ngram ngram;

    buffer_put(&model->ngram_names, names);
    for (; ngram_take(&names, &ngram); model->nngrams++) {
        uint32_t number = names_find(&corpus->inventory.names, ngram.name);

        for (int scope = 0; scope < NSCOPES; scope++)
            model->ngram_weights[scope][model->nngrams] =
                corpus->base->ngram_weights[scope][model->nngrams]
                + (number != NAME_MISSING ? learnt[scope][number].weight : 0);
        if (number != NAME_MISSING)
            taken[number] = true;
    }
}

static size_t find_candidates(struct candidate *candidates, const struct svm_corpus *corpus,
                              struct subset training, const struct ngram_weight *weights,
                              const bool *taken)
{
    struct ngram_tally *tallies = inventory_tally(&corpus->inventory, corpus->examples, training);
    size_t count = 0;

    for (uint32_t j = 0; j < corpus->inventory.names.count; j++) {
        float nrows = (float)(tallies[j].rows[0] + tallies[j].rows[1]);

        if (!taken[j] && weights[j].weight != 0)
            candidates[count++] = (struct candidate){j, fabsf(weights[j].weight) * sqrtf(nrows)};
    }
    free(tallies);
    return count;
}

void shortlist_ngrams(struct svm_model *model, const struct svm_corpus *corpus,
                      struct subset training, const struct ngram_weight *const learnt[NSCOPES],
                      size_t limit)
{
    const struct names *names = &corpus->inventory.names;
    size_t room = names->count + (corpus->base != NULL ? corpus->base->nngrams : 0);
    struct candidate *candidates = allocate(names->count, sizeof *candidates);
    bool *taken = allocate(names->count, sizeof *taken);

    for (int scope = 0; scope < NSCOPES; scope++)
        model->ngram_weights[scope] = allocate(room, sizeof(float));
    if (corpus->base != NULL)
        keep_base(model, corpus, learnt, taken);

    size_t count = find_candidates(candidates, corpus, training, learnt[SCOPE_POST], taken);

    if (count > limit)
        qsort(candidates, count, sizeof *candidates, strongest_first);
    for (size_t i = 0; i < count && i < limit; i++, model->nngrams++) {
        buffer_put(&model->ngram_names, names_get(names, candidates[i].number));
        for (int scope = 0; scope < NSCOPES; scope++)
            model->ngram_weights[scope][model->nngrams] =
                learnt[scope][candidates[i].number].weight;
    }
    buffer_reserve(&model->ngram_names, WORD_SLACK);
    free(candidates);
    free(taken);
}
