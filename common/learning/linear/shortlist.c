#include "common/learning/linear/shortlist.h"

#include "common/base/memory.h"
#include "common/learning/linear/base.h"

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

static struct ngram_entry entry_of(const struct svm_corpus *corpus, uint32_t number, float nposts,
                                   const float *learnt)
{
    const size_t noutputs = corpus->examples->task.noutputs;
    struct span name = names_get(&corpus->inventory.names, number);

    name.len--; /* the space after its last part */
    return (struct ngram_entry){inventory_key(&corpus->inventory, number),
                                nposts >= FEWEST_TO_BE_LEGIBLE ? name : span_cut(&name, ' '),
                                learnt + number * noutputs, noutputs};
}

struct ngram_table shortlist_ngrams(const struct svm_corpus *corpus, struct subset training,
                                    const float *learnt)
{
    const size_t noutputs = corpus->examples->task.noutputs, limit = corpus->options->max_ngrams;
    const struct base *base = corpus->base;
    struct subset distinct = examples_distinct(corpus->examples, training);
    struct ngram_tally *posts = inventory_tally(&corpus->inventory, distinct);
    struct candidate *candidates = allocate(corpus->inventory.names.count, sizeof *candidates);
    struct ngram_draft draft = {0};
    size_t count = 0;

    for (uint32_t j = 0; j < corpus->inventory.names.count; j++) {
        float squares = 0;

        for (size_t k = 0; k < noutputs; k++)
            squares += learnt[j * noutputs + k] * learnt[j * noutputs + k];
        if (squares > 0 && base != NULL && base->rows[j] != 0)
            ngram_draft_add(&draft, entry_of(corpus, j, posts[j].rows, learnt));
        else if (squares > 0
                 && (corpus->inventory.patterns[j] != PATTERN_CHARS
                     || posts[j].rows >= FEWEST_TO_BE_LEGIBLE))
            candidates[count++] = (struct candidate){j, squares * posts[j].rows};
    }
    if (count > limit)
        qsort(candidates, count, sizeof *candidates, strongest_first);
    for (const struct candidate *kept = candidates;
         kept < candidates + (count < limit ? count : limit); kept++)
        ngram_draft_add(&draft, entry_of(corpus, kept->number, posts[kept->number].rows, learnt));
    if (base != NULL)
        ngram_draft_add_table(&draft, &base->model->ngrams, base->model->names_are_private);
    free(candidates);
    free(posts);
    free(distinct.rows);
    return ngram_draft_finish(&draft, base != NULL ? base->model->ngrams.width : noutputs);
}
