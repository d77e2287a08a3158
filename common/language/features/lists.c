#include "common/language/features/lists.h"

#include "common/base/memory.h"
#include "common/language/features/profile.h"

/* More paths than this through the trie at once would take lists made for the purpose. */
enum { MAX_PATHS = 64 };

/* A walk through the trie from one term, all paths in step. */
struct walk {
    const struct lexicon *lexicon;
    struct phrases *phrases;
    uint32_t first, last;
    uint32_t *reached;
    size_t nreached;
};

static void follow(struct walk *walk, uint32_t node, uint32_t symbol, unsigned classes,
                   bool is_form)
{
    struct phrases *phrases = walk->phrases;

    FOR_EACH_EDGE (edge, walk->lexicon, node, symbol) {
        if (!edge_admits(edge, classes, is_form))
            continue;
        if (edge->ends_entry) {
            RESERVE(phrases->items, phrases->capacity, phrases->count + 1);
            phrases->items[phrases->count++] = (struct phrase){edge->to, walk->first, walk->last};
        } else if (walk->nreached < MAX_PATHS) {
            walk->reached[walk->nreached++] = edge->to;
        }
    }
}

static void step(struct walk *walk, const uint32_t *nodes, size_t nnodes, const struct term *term)
{
    const struct profile *profile = term->reading->profile;
    unsigned classes = slot_classes(term->morphology);

    walk->nreached = 0;
    for (size_t n = 0; n < nnodes; n++) {
        const uint32_t *symbols = profile_symbols(profile);
        bool by_class = edge_may_exist(walk->lexicon, nodes[n], ANY_WORD);

        /* Nearly every step fails, and this finds out with one branch. A word with fewer than
         * two symbols tests stray numbers, which can only send it the slow way. */
        if (!((int)by_class | (profile->nsymbols > 2)
              | edge_may_exist(walk->lexicon, nodes[n], symbols[0])
              | edge_may_exist(walk->lexicon, nodes[n], symbols[1])))
            continue;
        if (by_class)
            follow(walk, nodes[n], ANY_WORD, classes, false);
        for (size_t i = 0; i < profile->nsymbols; i++)
            if (edge_may_exist(walk->lexicon, nodes[n], symbols[i]))
                follow(walk, nodes[n], symbols[i], classes, i < profile->nforms);
    }
}

static void find_phrases_from(struct walk *walk, const struct parse *post)
{
    const struct profile *opener = post->terms[walk->first].reading->profile;
    struct phrases *phrases = walk->phrases;
    size_t from = phrases->count, nnodes = opener->nopenings;
    const uint32_t *nodes = profile_openings(opener);
    uint32_t paths[2][MAX_PATHS];

    for (walk->last = walk->first + 1; nnodes > 0 && walk->last < post->count; walk->last++) {
        walk->reached = paths[walk->last % 2];
        step(walk, nodes, nnodes, &post->terms[walk->last]);
        nodes = walk->reached;
        nnodes = walk->nreached;
    }
    walk->reached = NULL;
    for (size_t to = phrases->count; from + 1 < to; from++, to--) {
        struct phrase shorter = phrases->items[from];

        phrases->items[from] = phrases->items[to - 1];
        phrases->items[to - 1] = shorter;
    }
}

static bool overlaps_harmless(const struct phrase *phrase, const struct parse *post)
{
    for (size_t i = phrase->first; i <= phrase->last; i++)
        if ((post->terms[i].traits & TRAIT(HARMLESS)) != 0)
            return true;
    return false;
}

/* "Te voy a matar a besos" has no threat in it, and no violence. */
static void drop_playful(struct phrases *phrases, const struct lexicon *lexicon, struct parse *post)
{
    const uint64_t grave = TRAIT(THREAT) | TRAIT(VIOLENCE);
    size_t kept = 0;
    bool found = false;

    for (size_t n = 0; n < phrases->count; n++) {
        const struct phrase *phrase = &phrases->items[n];

        if ((lexicon->lists[phrase->list].traits & TRAIT(HARMLESS)) == 0)
            continue;
        found = true;
        for (size_t i = phrase->first; i <= phrase->last; i++)
            post->terms[i].traits = (post->terms[i].traits & ~grave) | TRAIT(HARMLESS);
    }
    if (!found)
        return;
    for (size_t i = 0; i < phrases->count; i++)
        if ((lexicon->lists[phrases->items[i].list].traits & grave) == 0
            || !overlaps_harmless(&phrases->items[i], post))
            phrases->items[kept++] = phrases->items[i];
    phrases->count = kept;
}

/* In "puta madre" nobody is called a whore; in "hijo de su puta madre" somebody is. */
static void spread_traits(const struct phrases *phrases, const struct lexicon *lexicon,
                          struct parse *post)
{
    for (int hostile = 0; hostile < 2; hostile++) {
        for (size_t i = 0; i < phrases->count; i++) {
            const struct phrase *phrase = &phrases->items[i];
            uint64_t traits = lexicon->lists[phrase->list].traits;

            if (hostile != ((traits & (TRAIT(INSULT) | TRAIT(HOSTILE))) != 0))
                continue;
            for (struct term *term = post->terms + phrase->first;
                 term <= post->terms + phrase->last; term++) {
                term->traits |= traits;
                term->excused = !hostile && (term->excused || (traits & TRAIT(SWEAR)) != 0);
            }
        }
    }
}

void find_phrases(struct phrases *phrases, const struct lexicon *lexicon, struct parse *post)
{
    struct walk walk = {.lexicon = lexicon, .phrases = phrases};

    phrases->count = 0;
    for (; walk.first < post->count; walk.first++) {
        struct term *term = &post->terms[walk.first];

        term->traits = term->reading->profile->traits;
        if (term->reading->profile->nopenings > 0)
            find_phrases_from(&walk, post);
    }
    drop_playful(phrases, lexicon, post);
    spread_traits(phrases, lexicon, post);
}

static void count_phrase(struct tally *tally, struct phrases *phrases,
                         const struct lexicon *lexicon, const struct parse *post,
                         const struct phrase *phrase)
{
    for (uint32_t list = phrase->list; list != NO_LIST; list = lexicon->lists[list].parent) {
        uint32_t *covered = &phrases->covered[tally->catalogue->column_of[feature_of_list(list)]];

        if (*covered <= phrase->first)
            tally_span(tally, feature_of_list(list), post->terms + phrase->first,
                       post->terms + phrase->last);
        if (*covered <= phrase->last)
            *covered = phrase->last + 1;
    }
}

static size_t columns_counted(const struct term *term)
{
    const struct profile *profile = term->reading->profile;

    return profile->ncolumns - (term->excused ? profile->ninsults : 0);
}

static void count_word_with_care(struct tally *tally, const uint32_t *covered,
                                 const struct term *term, size_t position)
{
    const uint16_t *columns = profile_columns(term->reading->profile);

    for (size_t i = 0, ncolumns = columns_counted(term); i < ncolumns; i++) {
        bool is_new = covered[columns[i]] <= position;

        tally_add_column(tally, columns[i], is_new);
        if (tally->keeps_matches && is_new)
            tally_keep_match(tally, columns[i], term, term);
    }
}

/* The columns of many words are lined up by copies of fixed size and counted in one loop: a loop
 * for each word would end in a wrongly predicted branch. */
enum { COPIED_COLUMNS = 32, QUEUE_LENGTH = 1024 };

struct queue {
    uint16_t columns[QUEUE_LENGTH + COPIED_COLUMNS];
    size_t count;
};

static void count_queue(struct tally *tally, struct queue *queue)
{
    uint32_t *counts = tally->counts;
    char *touched = tally->touched;

    for (size_t i = 0, count = queue->count; i < count; i++) {
        size_t column = queue->columns[i];

        counts[column]++;
        touched[column] = 1;
    }
    queue->count = 0;
}

static void queue_word(struct tally *tally, struct queue *queue, const struct term *term)
{
    memcpy(queue->columns + queue->count, profile_columns(term->reading->profile),
           COPIED_COLUMNS * sizeof *queue->columns);
    queue->count += columns_counted(term);
    if (queue->count >= QUEUE_LENGTH)
        count_queue(tally, queue);
}

void count_words_and_phrases(struct tally *tally, struct phrases *phrases,
                             const struct lexicon *lexicon, const struct parse *post)
{
    size_t next = 0, phrases_end = 0;
    struct queue queue;

    queue.count = 0;
    if (phrases->covered == NULL)
        phrases->covered = allocate(tally->catalogue->count + 1, sizeof *phrases->covered);
    for (size_t position = 0; position < post->count; position++) {
        const struct term *term = &post->terms[position];

        for (; next < phrases->count && phrases->items[next].first == position; next++) {
            count_phrase(tally, phrases, lexicon, post, &phrases->items[next]);
            if (phrases_end <= phrases->items[next].last)
                phrases_end = phrases->items[next].last + 1;
        }
        if (position < phrases_end || tally->keeps_matches
            || columns_counted(term) > COPIED_COLUMNS)
            count_word_with_care(tally, phrases->covered, term, position);
        else
            queue_word(tally, &queue, term);
    }
    count_queue(tally, &queue);
    for (size_t i = 0; i < phrases->count; i++)
        for (uint32_t list = phrases->items[i].list; list != NO_LIST;
             list = lexicon->lists[list].parent)
            phrases->covered[tally->catalogue->column_of[feature_of_list(list)]] = 0;
}

void phrases_free(struct phrases *phrases)
{
    free(phrases->items);
    free(phrases->covered);
}
