/* Spaces that are missing or stray, which show only once the words have been looked up:
 *
 *     vetealamierda -> vete a la mierda       pen dejo -> pendejo       55 1234 5678 -> one number
 *
 * Few posts have any, so the terms are copied only from the first change on. */
#include "common/base/memory.h"
#include "common/language/analysis/parse.h"
#include "common/language/spanish/sound.h"

enum { MOST_FRAGMENTS = 3, MOST_FIGURES = 24, PHONE_DIGITS = 7 };

/* Some terms that make one; count is 0 if there are none such. */
struct group {
    size_t count;
    struct spelling joined;
};

static bool continues_line(const struct term *term, const struct term *end, enum token_kind kind)
{
    return term < end && term->kind == kind && !term->opens_sentence;
}

/* Rules out nearly every pair of words at little cost. Where there is a fragment, the resolver has
 * its disguises. */
static bool may_start_word(const struct resolver *resolver, const struct term *first,
                           const struct term *end)
{
    char head[2 * sizeof(uint32_t)] = {0};
    size_t len = 0;

    for (; len < sizeof(uint32_t) && first < end; first++) {
        memcpy(head + len, first->word->text, sizeof(uint32_t));
        len += first->word->spelling_len;
    }
    return len >= sizeof(uint32_t) && may_open_loaded_form(resolver->disguises, head);
}

static struct group fragments_at(struct resolver *resolver, const struct term *first,
                                 const struct term *end)
{
    struct group group = {0};
    struct spelling joined = spelling_from(word_spelling(first->word));
    unsigned hints = first->word->hints;

    for (size_t count = 1; count < MOST_FRAGMENTS && continues_line(first + count, end, TOKEN_WORD);
         count++) {
        hints |= first[count].word->hints;
        spelling_append(&joined, word_spelling(first[count].word));
        if ((hints & HINT_FRAGMENT) != 0 && resolver_finds_loaded(resolver, spelling_span(&joined)))
            group = (struct group){count + 1, joined};
    }
    return group;
}

static bool parts_figures(const struct term *term)
{
    return term->typed.len == 1 && strchr("-.()", term->typed.data[0]) != NULL;
}

/* "(55) 1234-5678", "4152 3131 2345 6789". A full stop and a space end a sentence instead. */
static struct group figures_at(const struct term *first, const struct term *end)
{
    struct group group = {1, spelling_from(word_spelling(first->word))};

    while (group.count < MOST_FIGURES) {
        const struct term *next = first + group.count;

        for (size_t marks = 0; marks < 2 && next < end && parts_figures(next); marks++)
            next++;
        bool ends_sentence =
            span_is(next[-1].typed, ".") && span_end(next[-2].typed) == next[-1].typed.data;

        if (!continues_line(next, end, TOKEN_NUMBER) || ends_sentence)
            break;
        spelling_append(&group.joined, word_spelling(next->word));
        group.count = (size_t)(next - first) + 1;
    }
    if (group.count == 1 || count_digits(spelling_span(&group.joined)) < PHONE_DIGITS)
        group.count = 0;
    return group;
}

static struct group group_at(struct resolver *resolver, const struct term *term,
                             const struct term *end)
{
    if (term->kind == TOKEN_NUMBER)
        return figures_at(term, end);
    return term->kind == TOKEN_WORD ? fragments_at(resolver, term, end) : (struct group){0};
}

/* The cuts are places in the spelling, so the typed word must be that but for its capitals. */
static bool can_be_cut(const struct term *term)
{
    return term->word->cuts != 0 && (term->quirks & QUIRK_SPACED) == 0
        && term->typed.len == term->word->spelling_len + (size_t)(term->kind == TOKEN_HASHTAG)
        && !term->typing.has_look_alikes && !term->typing.has_invisibles;
}

/* As in a hashtag in CamelCase, the first piece keeps the sign. */
static void add_pieces(struct analyser *analyser, const struct term *whole)
{
    const char *letters = whole->typed.data + (whole->kind == TOKEN_HASHTAG);
    uint64_t cuts = whole->word->cuts | (uint64_t)1 << whole->word->spelling_len;
    struct token piece = {whole->typed, whole->kind, whole->opens_sentence};

    for (; cuts != 0; cuts &= cuts - 1) {
        piece.text = span_between(piece.text.data, letters + __builtin_ctzll(cuts));
        append_term(analyser, &piece)->quirks |= whole->kind == TOKEN_WORD ? QUIRK_CUT : 0;
        piece = (struct token){.text.data = span_end(piece.text), .kind = TOKEN_WORD};
    }
}

static void add_group(struct analyser *analyser, const struct term *first, struct group group)
{
    char padded[sizeof group.joined + TEXT_SLACK] = {0};
    struct token whole = {{memcpy(padded, group.joined.text, group.joined.len), group.joined.len},
                          first->kind,
                          first->opens_sentence};
    struct term *term = append_term(analyser, &whole);

    term->typed = span_between(first->typed.data, span_end(first[group.count - 1].typed));
    term->typing = first->typing;
    term->quirks |= first->kind == TOKEN_WORD ? QUIRK_SPACED : 0;
    analyser->post.has_gaps = true;
}

/* The boundary after the last term makes the look ahead safe. */
ALWAYS_INLINE bool may_group(const struct resolver *resolver, const struct term *term,
                             const struct term *end)
{
    if (term->kind == TOKEN_NUMBER)
        return term[1].kind == TOKEN_NUMBER || term[1].kind == TOKEN_PUNCTUATION;
    unsigned hints =
        term->word->hints | term[1].word->hints | term[term + 1 < end ? 2 : 1].word->hints;

    return (hints & HINT_FRAGMENT) != 0 && term[1].kind == TOKEN_WORD
        && may_start_word(resolver, term, end);
}

static bool changes(struct resolver *resolver, const struct term *term, const struct term *end)
{
    return can_be_cut(term)
        || (may_group(resolver, term, end) && group_at(resolver, term, end).count > 0);
}

/* The number of terms before the first that changes. A group has a hint within its first three. */
static size_t count_unchanged(struct resolver *resolver, const struct parse *post)
{
    const struct term *end = post->terms + post->count, *tried = post->terms;

    for (const struct term *term = post->terms; term < end; term++) {
        if ((term->word->hints & ~HINT_ABBREVIATION) == 0)
            continue;
        if (term - tried >= MOST_FRAGMENTS)
            tried = term - (MOST_FRAGMENTS - 1);
        for (; tried <= term; tried++)
            if (changes(resolver, tried, end))
                return (size_t)(tried - post->terms);
    }
    return post->count;
}

void regroup_terms(struct analyser *analyser)
{
    struct resolver *resolver = &analyser->cache.resolver;
    struct parse *post = &analyser->post;
    size_t kept = count_unchanged(resolver, post);

    if (kept == post->count)
        return;
    size_t nrest = post->count - kept;
    struct term *rest = memcpy(reallocate(NULL, nrest + 1, sizeof *rest), post->terms + kept,
                               (nrest + 1) * sizeof *rest);

    post->count = kept;
    for (const struct term *term = rest, *end = rest + nrest; term < end;) {
        struct group group =
            may_group(resolver, term, end) ? group_at(resolver, term, end) : (struct group){0};

        if (group.count > 0) {
            add_group(analyser, term, group);
        } else if (can_be_cut(term)) {
            add_pieces(analyser, term);
        } else {
            RESERVE(analyser->room, analyser->capacity, post->count + 3);
            analyser->room[++post->count] = *term;
        }
        term += group.count > 0 ? group.count : 1;
    }
    free(rest);
}
