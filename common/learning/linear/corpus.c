#include "common/learning/linear/corpus.h"

#include "common/base/memory.h"
#include "common/learning/linear/base.h"
#include "common/learning/linear/fit.h"

/* In a corpus of this many rows, an n-gram that only one has is noise. */
enum { ROWS_TO_SPARE = 1000 };

/* The features that tell what a role tells, by the start of the role's name. */
static const struct {
    const char *role, *features;
} ROLE_SOURCES[] = {
    {"insult", "lf.feelings.insult"},     {"swear", "lf.feelings.swear"},
    {"violence", "lf.feelings.violence"}, {"negative", "lf.feelings.negative"},
    {"positive", "lf.feelings.positive"}, {"identity", "lf.topics.identity"},
    {"person", "lf.topics.person"},       {"negation", "lf.grammar.adverb"},
    {"you", "lf.grammar.about"},          {"me", "lf.grammar.about"},
    {"", "lf.feelings.hostile"},
};

static bool has_any(const struct names *features, const char *prefix)
{
    for (uint32_t i = 0; i < features->count; i++)
        if (span_starts(names_get(features, i), prefix))
            return true;
    return false;
}

/* An ablation is true only if what is left out does not come back through the n-grams. */
static void narrow_reading(struct gram_reading *reading, const struct names *features)
{
    if (!has_any(features, "lf.")) {
        reading->source = TOKENS_PLAIN;
        return;
    }
    reading->ignored |= (has_any(features, "lf.grammar.") ? 0 : IGNORE_TAGS)
        | (has_any(features, "lf.morphology.") ? 0 : IGNORE_LEMMAS);
    for (int role = ROLE_NONE + 1; role < NROLES; role++) {
        size_t i = 0;

        while (!span_starts(span_of(ROLE_NAMES[role].text), ROLE_SOURCES[i].role))
            i++;
        reading->unread_roles |= (uint64_t)!has_any(features, ROLE_SOURCES[i].features) << role;
    }
}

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
    const struct svm_model *base = corpus->base != NULL ? corpus->base->model : NULL;
    struct needs *needs = &trainer->needs;
    struct gram_reading reading = {
        .source = offer->tokens,
        .ignored = (options->ignore_mentions ? IGNORE_MENTIONS : 0)
            | (options->ignore_identities ? IGNORE_IDENTITIES : 0)
            | (options->worst_part ? IGNORE_REPEATS : 0),
    };

    if (base != NULL)
        *needs = needs_copy(&base->model.needs);
    else if (!choose_features(&needs->features, &options->selection, &offer->features, err))
        return false;
    if (needs->tokens != TOKENS_NONE && base != NULL)
        reading = base->reading;
    else if (!options->names_patterns && reading.source == TOKENS_ANALYSED)
        narrow_reading(&reading, &needs->features);
    if (base == NULL || needs->tokens == TOKENS_NONE)
        needs->tokens = options->no_ngrams ? TOKENS_NONE : reading.source;
    needs->grammar = true;
    gram_terms_start(&corpus->terms, reading);
    return needs->features.count > 0 || !options->no_ngrams
        || error_set(err,
                     "nothing to learn from: no lf.* or emb.* columns, and no n-grams; "
                     "pipe the stream through umustats or embed");
}

static void add(struct trainer *trainer, const struct post *post)
{
    struct svm_corpus *corpus = (struct svm_corpus *)trainer;

    if (!corpus->options->no_ngrams) {
        gram_terms_read(&corpus->terms, post);
        inventory_add_row(&corpus->inventory, &corpus->terms);
    }
    if (corpus->base != NULL)
        posts_add(&corpus->base->posts, post);
}

static bool prepare(struct trainer *trainer, const struct examples *examples, struct error *err)
{
    struct svm_corpus *corpus = (struct svm_corpus *)trainer;

    corpus->examples = examples;
    corpus->min_rows = examples->count < ROWS_TO_SPARE ? 1 : 2;
    /* A base may know an n-gram that only one row has. */
    inventory_close(&corpus->inventory, corpus->base != NULL ? 1 : corpus->min_rows);
    if (corpus->base != NULL)
        base_prepare(corpus->base, &corpus->inventory);
    return metric_suits_task(&corpus->options->metric, &examples->task, err);
}

static void release(struct trainer *trainer)
{
    struct svm_corpus *corpus = (struct svm_corpus *)trainer;

    inventory_free(&corpus->inventory);
    gram_terms_free(&corpus->terms);
    base_close(corpus->base);
}

struct trainer *svm_trainer_open(const struct svm_options *options, struct error *err)
{
    struct base *base = options->base != NULL ? base_open(options->base, err) : NULL;

    if (options->base != NULL && base == NULL)
        return NULL;

    for (size_t k = 0; base != NULL && options->no_passages && k < base->model->model.task.noutputs;
         k++)
        base->model->rules[k].passages = PASSAGES_NEVER;

    struct svm_corpus *corpus = allocate(1, sizeof *corpus);

    *corpus = (struct svm_corpus){
        .trainer = {.task = base != NULL ? &base->model->model.task : NULL,
                    .start = start,
                    .add = add,
                    .prepare = prepare,
                    .fit = svm_fit,
                    .release = release},
        .options = options,
        .base = base,
    };
    return &corpus->trainer;
}
