#include "common/language/features/extractor.h"

#include "common/base/memory.h"
#include "common/base/parallel.h"
#include "common/language/features/context.h"
#include "common/language/features/excerpt.h"
#include "common/language/origins.h"
#include "common/language/post.h"

struct extractor *extractor_open(const struct extractor_options *options, struct error *err)
{
    struct extractor *extractor = allocate(1, sizeof *extractor);

    extractor->keeps_matches = options->keeps_matches;
    extractor->nthreads = options->nthreads > 0 ? options->nthreads : parallel_cores();
    if (spanish_open(&extractor->spanish, options->directories, options->rules, true, err)
        && catalogue_make(&extractor->catalogue, extractor->spanish.lexicon, &options->selection,
                          err)) {
        origins_list(&extractor->origins, &extractor->spanish, options->directories);
        return extractor;
    }
    extractor_close(extractor);
    return NULL;
}

void extractor_close(struct extractor *extractor)
{
    if (extractor == NULL)
        return;
    names_free(&extractor->origins);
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
    visible_free(&extraction->visible);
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

static size_t count_sentences(struct tally *tally, struct parse *post)
{
    size_t count = 0;

    for (struct term *first = post->terms; first < post->terms + post->count; count++) {
        struct sentence sentence = sentence_at(first);

        if ((sentence.traits & ABUSIVE) != 0)
            find_reports(post, &sentence);
        find_targets(tally, &sentence);
        if ((sentence.traits & TRAIT(HOSTILE)) != 0)
            disown_hostility(tally, &sentence);
        count_sentence_feelings(tally, &sentence);
        count_sentence(tally, &sentence);
        first = sentence.end;
    }
    return count;
}

/* Analyses a text and matches it against the lists, but counts nothing. */
static struct parse *read_text(struct extraction *extraction, struct span text)
{
    const struct lexicon *lexicon = extraction->extractor->spanish.lexicon;
    struct analyser *analyser = &extraction->analyser;
    struct parse *post = analyse(analyser, text);

    for (struct term *term = post->terms; term < post->terms + post->count; term++)
        if (term->reading->profile == NULL)
            term->reading->profile = profile_make(&analyser->cache, extraction->tally.catalogue,
                                                  term->word, term->reading);
    find_phrases(&extraction->phrases, lexicon, post);
    if (lexicon->has_rules)
        find_rulings(&extraction->phrases, lexicon, post);
    return post;
}

struct running {
    struct sums sums;
    struct feelings feelings;
};

static void count_piece(struct extraction *extraction, struct running *running, struct parse *post)
{
    const struct lexicon *lexicon = extraction->extractor->spanish.lexicon;
    struct tally *tally = &extraction->tally;

    running->sums.sentences += count_sentences(tally, post);
    count_feelings(tally, &running->feelings, post);
    count_style(tally, &running->sums, lexicon, post);
    count_words_and_phrases(tally, &extraction->phrases, lexicon, post);
}

static void finish_counts(struct tally *tally, const struct running *running)
{
    finish_feelings(tally, &running->feelings);
    finish_style(tally, &running->sums);
}

static struct parse *count_whole(struct extraction *extraction, struct parse *post)
{
    struct running running = {0};

    count_piece(extraction, &running, post);
    finish_counts(&extraction->tally, &running);
    return post;
}

static void mark_excused(struct visible *visible, const struct parse *post)
{
    for (const struct term *term = post->terms; term < post->terms + post->count; term++)
        if (term->rule == RULE_NEVER)
            visible_mark(visible, term->typed);
}

/* A phrase that never counts is cut out of the text, so that it can leave no trace. */
static struct parse *extract_short(struct extraction *extraction)
{
    struct visible *visible = &extraction->visible;
    struct parse *post = read_text(extraction, visible->text);

    if (extraction->extractor->spanish.lexicon->has_rules) {
        mark_excused(visible, post);
        if (visible_omit_marked(visible, ' '))
            post = read_text(extraction, visible->text);
    }
    return count_whole(extraction, post);
}

/* Moves the first piece out of `rest`. */
static struct parse *read_piece(struct extraction *extraction, struct span *rest)
{
    struct span piece = first_piece(*rest);

    *rest = span_after(*rest, piece.len);
    return read_text(extraction, piece);
}

static void count_in_pieces(struct extraction *extraction, struct long_excerpt *excerpt)
{
    struct tally *tally = &extraction->tally;
    struct running running = {0};

    tally->keeps_matches = false;
    for (struct span rest = extraction->visible.text; rest.len > 0;) {
        struct parse *piece = read_piece(extraction, &rest);

        count_piece(extraction, &running, piece);
        excerpt_add(excerpt, piece);
    }
    finish_counts(tally, &running);
    tally->keeps_matches = extraction->extractor->keeps_matches;
}

/* The features are those of all the text. The terms are those of an excerpt, which is analysed
 * again and counted only to give them their roles. */
static struct parse *extract_long(struct extraction *extraction)
{
    /* Words may group otherwise where two stretches now meet. */
    enum { MARGIN = POST_MAX_TOKENS / 32 };
    struct visible *visible = &extraction->visible;
    struct long_excerpt excerpt = {0};

    for (struct span rest = visible->text;
         extraction->extractor->spanish.lexicon->has_rules && rest.len > 0;)
        mark_excused(visible, read_piece(extraction, &rest));
    visible_omit_marked(visible, ' ');
    count_in_pieces(extraction, &excerpt);
    excerpt_apply(&excerpt, POST_MAX_TOKENS - MARGIN, visible);

    struct tally whole = extraction->tally;

    tally_start(&extraction->tally, whole.catalogue, whole.keeps_matches);
    struct parse *post = count_whole(extraction, read_text(extraction, visible->text));

    tally_swap_matches(&whole, &extraction->tally);
    tally_finish(&extraction->tally);
    extraction->tally = whole;
    post->count = post->count < POST_MAX_TOKENS ? post->count : POST_MAX_TOKENS;
    return post;
}

static void trace_to_raw(struct parse *post, const struct visible *visible)
{
    for (struct term *term = post->terms; term < post->terms + post->count; term++)
        term->typed = visible_source(visible, term->typed);
    post->text = visible->raw;
    post->has_gaps = true;
}

const struct parse *extract(struct extraction *extraction, struct span raw)
{
    struct span text = visible_text(&extraction->visible, raw);

    extraction->tally.nmatches = 0;
    struct parse *post =
        text.len <= POST_MAX_TOKENS ? extract_short(extraction) : extract_long(extraction);

    if (visible_differs(&extraction->visible))
        trace_to_raw(post, &extraction->visible);
    return post;
}
