#include "common/language/features/extractor.h"

#include "common/base/memory.h"
#include "common/base/parallel.h"
#include "common/language/features/context.h"
#include "common/language/features/profile.h"

struct extractor *extractor_open(const struct extractor_options *options, struct error *err)
{
    struct extractor *extractor = allocate(1, sizeof *extractor);

    extractor->keeps_matches = options->keeps_matches;
    extractor->nthreads = options->nthreads > 0 ? options->nthreads : parallel_cores();
    if (spanish_open(&extractor->spanish, options->directories, true, err)
        && catalogue_make(&extractor->catalogue, extractor->spanish.lexicon, &options->selection,
                          err))
        return extractor;
    extractor_close(extractor);
    return NULL;
}

void extractor_close(struct extractor *extractor)
{
    if (extractor == NULL)
        return;
    catalogue_free(&extractor->catalogue);
    spanish_close(&extractor->spanish);
    free(extractor);
}

struct extraction *extraction_new(const struct extractor *extractor)
{
    struct extraction *extraction = allocate(1, sizeof *extraction);

    extraction->extractor = extractor;
    extraction->analyser = analyser_new(&extractor->spanish, extractor->nthreads);
    tally_start(&extraction->tally, &extractor->catalogue, extractor->keeps_matches);
    return extraction;
}

void extraction_free(struct extraction *extraction)
{
    if (extraction == NULL)
        return;
    tally_finish(&extraction->tally);
    phrases_free(&extraction->phrases);
    analyser_free(&extraction->analyser);
    free(extraction);
}

/* The sentence that starts at `first`; the boundary after the last term ends the last one. */
static struct sentence sentence_at(struct term *first)
{
    struct sentence sentence = {.first = first, .end = first};

    do {
        const struct term *term = sentence.end++;
        /* "No mames" is an exclamation, not something said of the reader. */
        bool literal = !term->excused;

        sentence.traits |= term->traits;
        sentence.about_you |=
            literal & (is_about_you(term->morphology) | (term->morphology.tense == IMPERATIVE));
        sentence.about_me |= is_about_me(term->morphology);

    } while (!sentence.end->opens_sentence);
    return sentence;
}

static void count_sentences(struct tally *tally, struct parse *post)
{
    size_t count = 0;

    for (struct term *first = post->terms; first < post->terms + post->count; count++) {
        struct sentence sentence = sentence_at(first);

        find_targets(tally, &sentence);
        count_sentence_feelings(tally, &sentence);
        count_sentence(tally, &sentence);
        first = sentence.end;
    }
    tally->totals[PER_SENTENCE] = count;
    tally_add(tally, F_SENTENCES, count);
}

const struct parse *extract(struct extraction *extraction, struct span text)
{
    const struct lexicon *lexicon = extraction->extractor->spanish.lexicon;
    struct analyser *analyser = &extraction->analyser;
    struct parse *post = analyse(analyser, text);
    struct tally *tally = &extraction->tally;

    for (struct term *term = post->terms; term < post->terms + post->count; term++)
        if (term->reading->profile == NULL)
            term->reading->profile =
                profile_make(&analyser->cache, tally->catalogue, term->word, term->reading);
    tally->nmatches = 0;
    find_phrases(&extraction->phrases, lexicon, post);
    count_sentences(tally, post);
    count_feelings(tally, post);
    count_style(tally, lexicon, post);
    count_words_and_phrases(tally, &extraction->phrases, lexicon, post);
    return post;
}
