#include "common/base/data.h"
#include "common/base/memory.h"
#include "common/language/analysis/parse.h"

static struct lexicon *load_lists(struct arguments extra, struct rules_file rules,
                                  struct error *err)
{
    const char **directories = allocate(extra.count + 1, sizeof *directories);
    char *ours = data_path("lexicons");

    directories[0] = ours;
    for (size_t i = 0; i < extra.count; i++)
        directories[i + 1] = extra.items[i];
    struct lexicon *lexicon = lexicon_load(directories, extra.count + 1, rules, err);

    free(ours);
    free(directories);
    return lexicon;
}

bool spanish_open(struct spanish *spanish, struct arguments directories, const char *rules,
                  bool with_tagger, struct error *err)
{
    char *forms = data_path("models/forms.table");
    char *tagger = data_path("models/tagger.model");

    *spanish = (struct spanish){0};

    bool ok = dictionary_open(&spanish->dictionary, forms, err)
        && (!with_tagger || tagger_open(&spanish->tagger, tagger, err))
        && (spanish->lexicon =
                load_lists(directories, (struct rules_file){rules, &spanish->dictionary}, err))
            != NULL;

    free(forms);
    free(tagger);
    return ok;
}

void spanish_close(struct spanish *spanish)
{
    lexicon_free(spanish->lexicon);
    tagger_close(&spanish->tagger);
    dictionary_close(&spanish->dictionary);
}

struct analyser analyser_new(const struct spanish *spanish, size_t nthreads)
{
    /* The larger holds about 250,000 words, more than a quarter of a million tweets use. */
    enum { BLOCKS_ALONE = 15, BLOCKS_IN_COMPANY = 9 };

    return (struct analyser){
        .spanish = spanish,
        .cache.budget = nthreads > 1 ? BLOCKS_IN_COMPANY : BLOCKS_ALONE,
        .cache.resolver = {.dictionary = &spanish->dictionary, .lexicon = spanish->lexicon},
    };
}

void analyser_free(struct analyser *analyser)
{
    word_cache_free(&analyser->cache);
    tokens_free(&analyser->tokens);
    free(analyser->room);
}

struct parse *analyse(struct analyser *analyser, struct span text)
{
    word_cache_trim(&analyser->cache);
    gather_terms(analyser, text);
    if (analyser->spanish->tagger.weights != NULL)
        disambiguate(&analyser->spanish->tagger, &analyser->post);
    return &analyser->post;
}
