#include "common/learning/linear/corpus.h"

#include <fnmatch.h>

#include "common/base/memory.h"
#include "common/learning/linear/scorer.h"

/* In a corpus of this many rows, an n-gram that only one has is noise. */
enum { ROWS_TO_SPARE = 1000 };

static bool mark_excluded(bool *excluded, const char *pattern, const struct stream *in,
                          struct error *err)
{
    bool matched = false;

    for (uint32_t column = 0; column < in->columns.count; column++) {
        struct span name = names_get(&in->columns, column);

        if (column_is_feature(name) && fnmatch(pattern, name.data, 0) == 0)
            matched = excluded[column] = true;
    }
    return matched
        || error_at(err, in->name, 1,
                    "no feature matches \"%s\"; give --exclude one pattern like 'lf.topics.*'",
                    pattern);
}

static bool choose_features(struct names *chosen, struct arguments patterns,
                            const struct stream *in, struct error *err)
{
    bool *excluded = allocate(in->columns.count, sizeof *excluded);
    bool ok = true;

    for (size_t i = 0; ok && i < patterns.count; i++)
        ok = mark_excluded(excluded, patterns.items[i], in, err);
    for (uint32_t column = 0; column < in->columns.count; column++)
        if (column_is_feature(names_get(&in->columns, column)) && !excluded[column])
            names_add(chosen, names_get(&in->columns, column));
    free(excluded);
    return ok;
}

static bool open_examples(struct corpus *corpus, const struct stream *in,
                          const struct svm_options *options, struct error *err)
{
    struct names chosen = {0};
    const struct names *features = corpus->base != NULL ? &corpus->base->feature_names : &chosen;
    bool ok = choose_features(&chosen, options->excluded, in, err)
        && examples_open(&corpus->examples, in, features, options->group, err)
        && (features->count > 0 || !options->no_ngrams
            || error_at(err, in->name, 1,
                        "nothing to learn from: no lf.* or emb.* columns, and no n-grams; "
                        "pipe the stream through umustats or embed"));

    names_free(&chosen);
    return ok;
}

static void choose_reading(struct corpus *corpus, const struct stream *in,
                           const struct svm_options *options)
{
    corpus->source = word_source_of(in);
    corpus->ignored = (options->ignore_mentions ? IGNORE_MENTIONS : 0)
        | (options->ignore_identities ? IGNORE_IDENTITIES : 0);
    if (corpus->base != NULL && corpus->base->nngrams > 0) {
        corpus->source = corpus->base->settings.word_source;
        corpus->ignored = corpus->base->settings.ignored;
    }
}

static void add_priors(struct corpus *corpus, struct scorer *base, const struct words *words)
{
    size_t row = corpus->examples.count - 1;

    RESERVE(corpus->priors, corpus->priors_capacity, row + 1);
    for (int scope = 0; scope < NSCOPES; scope++)
        corpus->priors[row][scope] = (float)scorer_score_whole(
            base, scope, examples_features(&corpus->examples, row), words);
}

static bool read_rows(struct corpus *corpus, struct stream *in, const struct svm_options *options,
                      struct verdicts *verdicts, struct error *err)
{
    bool wants_words = !options->no_ngrams || (corpus->base != NULL && corpus->base->nngrams > 0);
    unsigned layers = POST_LAYERS | (options->explain ? LAYER_BIT(LAYER_RAW) : 0);
    struct words words = {0};
    struct svm_post post = {0};
    struct scorer base = {0};

    if (wants_words && !words_bind(&words, corpus->source, layers, in, err))
        return false;
    if (corpus->base != NULL)
        scorer_start(&base, corpus->base);
    while (examples_next(&corpus->examples, in, err)
           && (!wants_words || words_read(&words, in, err))) {
        if (!options->no_ngrams) {
            svm_post_read(&post, &words, corpus->ignored);
            inventory_add_row(&corpus->inventory, &post, corpus->source);
        }
        if (corpus->base != NULL)
            add_priors(corpus, &base, &words);
        if (verdicts != NULL) {
            verdicts_hold(verdicts, in);
            words_hold(&corpus->words, &words);
        }
    }
    scorer_free(&base);
    svm_post_free(&post);
    words_free(&words);
    return !error_is_set(err);
}

static void find_base_weights(struct corpus *corpus)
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

bool corpus_read(struct corpus *corpus, struct stream *in, const struct svm_options *options,
                 const struct svm_model *base, struct verdicts *verdicts, struct error *err)
{
    *corpus = (struct corpus){.base = base};
    choose_reading(corpus, in, options);
    if (!open_examples(corpus, in, options, err) || !read_rows(corpus, in, options, verdicts, err))
        return false;
    corpus->min_rows = corpus->examples.count < ROWS_TO_SPARE ? 1 : 2;
    inventory_close(&corpus->inventory, corpus->min_rows);
    if (base != NULL)
        find_base_weights(corpus);
    return true;
}

void corpus_free(struct corpus *corpus)
{
    examples_free(&corpus->examples);
    inventory_free(&corpus->inventory);
    held_words_free(&corpus->words);
    free(corpus->priors);
    free(corpus->base_weights);
    *corpus = (struct corpus){0};
}
