#include "common/language/features/extractor.h"

#include "common/base/memory.h"
#include "common/language/features/context.h"
#include "common/language/features/profile.h"

struct extractor *extractor_open(const struct extractor_options *options, struct error *err)
{
    struct extractor *extractor = allocate(1, sizeof *extractor);

    extractor->analyser = analyser_open(options->directories, options->ndirectories, true, err);
    if (extractor->analyser == NULL
        || !catalogue_make(&extractor->catalogue, extractor->analyser->lexicon, &options->selection,
                           err)) {
        extractor_close(extractor);
        return NULL;
    }
    tally_start(&extractor->tally, &extractor->catalogue, options->keeps_matches);
    return extractor;
}

void extractor_close(struct extractor *extractor)
{
    if (extractor == NULL)
        return;
    tally_finish(&extractor->tally);
    phrases_free(&extractor->phrases);
    catalogue_free(&extractor->catalogue);
    analyser_close(extractor->analyser);
    free(extractor);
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

static void count_sentences(struct tally *tally, struct post *post)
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

const struct post *extract(struct extractor *extractor, struct span text)
{
    struct analyser *analyser = extractor->analyser;
    struct post *post = analyse(analyser, text);
    struct tally *tally = &extractor->tally;

    for (struct term *term = post->terms; term < post->terms + post->count; term++)
        if (term->reading->profile == NULL)
            term->reading->profile =
                profile_make(&analyser->cache, &extractor->catalogue, term->word, term->reading);
    tally->nmatches = 0;
    find_phrases(&extractor->phrases, analyser->lexicon, post);
    count_sentences(tally, post);
    count_feelings(tally, post);
    count_style(tally, analyser->lexicon, post);
    count_words_and_phrases(tally, &extractor->phrases, analyser->lexicon, post);
    return post;
}
