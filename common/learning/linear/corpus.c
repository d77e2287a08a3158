#include "common/learning/linear/corpus.h"

#include "common/base/memory.h"
#include "common/learning/linear/fit.h"
#include "common/learning/linear/scorer.h"

/* In a corpus of this many rows, an n-gram that only one has is noise. */
enum { ROWS_TO_SPARE = 1000 };

static bool choose_features(struct names *chosen, const struct selection *selection,
                            const struct names *offered, struct error *err)
{
    bool *kept = allocate(offered->count, sizeof *kept);
    bool ok = selection_mark(selection, offered, kept, err);

    for (uint32_t i = 0; i < offered->count; i++)
        if (kept[i])
            names_add(chosen, names_get(offered, i));
    free(kept);
    return ok;
}

static bool start(struct trainer *trainer, const struct needs *offer, struct error *err)
{
    struct svm_corpus *corpus = (struct svm_corpus *)trainer;
    const struct svm_options *options = corpus->options;
    bool base_has_words = corpus->base != NULL && corpus->base->nngrams > 0;

    corpus->source = base_has_words ? corpus->base->settings.word_source : offer->tokens;
    corpus->ignored = base_has_words ? corpus->base->settings.ignored
                                     : (options->ignore_mentions ? IGNORE_MENTIONS : 0)
            | (options->ignore_identities ? IGNORE_IDENTITIES : 0);
    trainer->needs.tokens = !options->no_ngrams || base_has_words ? corpus->source : TOKENS_NONE;
    trainer->needs.grammar = true;
    if (corpus->base != NULL)
        names_add_all(&trainer->needs.features, &corpus->base->model.needs.features);
    else if (!choose_features(&trainer->needs.features, &options->selection, &offer->features, err))
        return false;
    return trainer->needs.features.count > 0 || !options->no_ngrams
        || error_set(err,
                     "nothing to learn from: no lf.* or emb.* columns, and no n-grams; "
                     "pipe the stream through umustats or embed");
}

static void add(struct trainer *trainer, const struct post *post)
{
    struct svm_corpus *corpus = (struct svm_corpus *)trainer;

    if (!corpus->options->no_ngrams) {
        gram_terms_read(&corpus->terms, post, corpus->source, corpus->ignored);
        inventory_add_row(&corpus->inventory, &corpus->terms, corpus->source);
    }
    if (corpus->base == NULL)
        return;
    RESERVE(corpus->priors, corpus->priors_capacity, corpus->npriors + 1);
    for (int scope = 0; scope < NSCOPES; scope++)
        corpus->priors[corpus->npriors][scope] =
            (float)scorer_score_whole(corpus->base_scorer, scope, post);
    corpus->npriors++;
}

static void find_base_weights(struct svm_corpus *corpus)
{
    struct span names = buffer_span(&corpus->base->ngram_names);
    struct ngram ngram;

    corpus->base_weights = allocate(corpus->inventory.names.count, sizeof *corpus->base_weights);
    for (size_t i = 0; ngram_take(&names, &ngram); i++) {
        uint32_t number = names_find(&corpus->inventory.names, ngram.name);

        if (number != NAME_MISSING)
            corpus->base_weights[number] = corpus->base->ngram_weights[SCOPE_POST][i];
    }
}

static bool prepare(struct trainer *trainer, const struct examples *examples, struct error *err)
{
    struct svm_corpus *corpus = (struct svm_corpus *)trainer;

    corpus->examples = examples;
    corpus->min_rows = examples->count < ROWS_TO_SPARE ? 1 : 2;
    inventory_close(&corpus->inventory, corpus->min_rows);
    if (corpus->base != NULL)
        find_base_weights(corpus);
    return task_is_simple(&examples->task)
        || error_set(err,
                     "a label is not 1, 0 or empty; name the aggressive values with normalize "
                     "--positive");
}

static void release(struct trainer *trainer)
{
    struct svm_corpus *corpus = (struct svm_corpus *)trainer;

    inventory_free(&corpus->inventory);
    gram_terms_free(&corpus->terms);
    if (corpus->base != NULL) {
        scorer_close(corpus->base_scorer);
        model_close(&corpus->base->model);
    }
    free(corpus->priors);
    free(corpus->base_weights);
}

struct trainer *svm_trainer_open(const struct svm_options *options, struct error *err)
{
    struct svm_model *base = options->base != NULL ? svm_model_open(options->base, err) : NULL;

    if (options->base != NULL && base == NULL)
        return NULL;

    struct svm_corpus *corpus = allocate(1, sizeof *corpus);

    *corpus = (struct svm_corpus){
        .trainer =
            {.start = start, .add = add, .prepare = prepare, .fit = svm_fit, .release = release},
        .options = options,
        .base = base,
        .base_scorer = base != NULL ? scorer_open(&base->model) : NULL,
    };
    return &corpus->trainer;
}
