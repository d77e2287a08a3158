#include "common/language/features/excerpt.h"

#include "common/base/memory.h"
#include "common/language/post.h"

enum { SHORT_STRETCH = 32, LONG_STRETCH = 128, LONGEST_STRETCH = 256 };

enum gravity { CALM, LOADED, ABUSIVE_WORD, AIMED, THREATENING, RULED, NGRAVITIES };

static bool ends_sentence_at(const char *at)
{
    return at[-1] == '\n' || (at[-1] == ' ' && (at[-2] == '.' || at[-2] == '!' || at[-2] == '?'));
}

struct span first_piece(struct span text)
{
    /* No token is shorter than a byte. */
    const size_t longest = POST_MAX_TOKENS;

    if (text.len <= longest)
        return text;
    const char *limit = text.data + longest, *half = text.data + longest / 2;

    for (const char *at = limit; at > half; at--)
        if (ends_sentence_at(at))
            return span_between(text.data, at);
    for (const char *at = limit; at > half; at--)
        if (at[-1] == ' ')
            return span_between(text.data, at);
    while (limit < span_end(text) && is_ascii_alnum(*limit))
        limit++;
    while (limit < span_end(text) && (*limit & 0xC0) == 0x80)
        limit++;
    return span_between(text.data, limit);
}

static enum gravity gravity_of(const struct term *term)
{
    enum role role = term->role;

    if (term->rule > RULE_NEVER)
        return RULED;
    if (role == ROLE_THREAT || role == ROLE_WISH || role == ROLE_SEXUAL)
        return THREATENING;
    if ((role >= ROLE_INSULT_YOU && role <= ROLE_INSULT_GROUP)
        || (role >= ROLE_COMMAND && role <= ROLE_DEHUMANISING))
        return AIMED;
    if (role == ROLE_INSULT)
        return ABUSIVE_WORD;
    return role != ROLE_NONE && role <= ROLE_IDENTITY ? LOADED : CALM;
}

static bool may_end_before(const struct stretch *stretch, const struct term *term)
{
    return (stretch->nterms >= SHORT_STRETCH && term->opens_sentence)
        || (stretch->nterms >= LONG_STRETCH && term->role == ROLE_NONE && term[1].role == ROLE_NONE)
        || stretch->nterms == LONGEST_STRETCH;
}

void excerpt_add(struct long_excerpt *excerpt, const struct parse *piece)
{
    struct stretch *stretch = NULL;

    for (const struct term *term = piece->terms; term < piece->terms + piece->count; term++) {
        if (stretch == NULL || may_end_before(stretch, term)) {
            RESERVE(excerpt->stretches, excerpt->capacity, excerpt->count + 1);
            stretch = &excerpt->stretches[excerpt->count++];
            *stretch = (struct stretch){.start = term->typed.data};
        }
        stretch->nterms++;
        if (stretch->gravity < gravity_of(term))
            stretch->gravity = gravity_of(term);
    }
}

static void choose(struct long_excerpt *excerpt, size_t room)
{
    for (size_t gravity = NGRAVITIES; gravity-- > 0;) {
        for (size_t i = 0; i < excerpt->count; i++) {
            struct stretch *stretch =
                &excerpt->stretches[i % 2 == 0 ? i / 2 : excerpt->count - 1 - i / 2];

            if (stretch->gravity == gravity && stretch->nterms <= room) {
                stretch->is_kept = true;
                room -= stretch->nterms;
            }
        }
    }
}

void excerpt_apply(struct long_excerpt *excerpt, size_t most, struct visible *visible)
{
    const struct stretch *stretches = excerpt->stretches;

    choose(excerpt, most);
    for (size_t i = 0; i < excerpt->count; i++) {
        const char *end = i + 1 < excerpt->count ? stretches[i + 1].start : span_end(visible->text);

        if (!stretches[i].is_kept)
            visible_mark(visible, span_between(stretches[i].start, end));
    }
    visible_omit_marked(visible, '\n');
    free(excerpt->stretches);
    *excerpt = (struct long_excerpt){0};
}
