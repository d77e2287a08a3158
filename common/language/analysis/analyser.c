#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/language/analysis/post.h"

static struct lexicon *load_lists(const char *const *extra, size_t nextra, struct error *err)
{
    const char **directories = allocate(nextra + 1, sizeof *directories);
    char *ours = data_path("lexicons");

    directories[0] = ours;
    for (size_t i = 0; i < nextra; i++)
        directories[i + 1] = extra[i];
    struct lexicon *lexicon = lexicon_load(directories, nextra + 1, err);

    free(ours);
    free(directories);
    return lexicon;
}

struct analyser *analyser_open(const char *const *directories, size_t ndirectories,
                               bool with_tagger, struct error *err)
{
    struct analyser *analyser = allocate(1, sizeof *analyser);
    char *forms = data_path("models/forms.table");
    char *tagger = data_path("models/tagger.model");
    bool ok = dictionary_open(&analyser->dictionary, forms, err)
        && (!with_tagger || tagger_open(&analyser->tagger, tagger, err))
        && (analyser->lexicon = load_lists(directories, ndirectories, err)) != NULL;

    free(forms);
    free(tagger);
    if (!ok) {
        analyser_close(analyser);
        return NULL;
    }
    analyser->cache.resolver = (struct resolver){&analyser->dictionary, analyser->lexicon, NULL};
    return analyser;
}

void analyser_close(struct analyser *analyser)
{
    if (analyser == NULL)
        return;
    word_cache_free(&analyser->cache);
    lexicon_free(analyser->lexicon);
    tagger_close(&analyser->tagger);
    dictionary_close(&analyser->dictionary);
    tokens_free(&analyser->tokens);
    free(analyser->room);
    free(analyser);
}

struct post *analyse(struct analyser *analyser, struct span text)
{
    word_cache_trim(&analyser->cache);
    gather_terms(analyser, text);
    if (analyser->tagger.weights != NULL)
        disambiguate(&analyser->tagger, &analyser->post);
    return &analyser->post;
}
