/* The markdown of Discord, WhatsApp and Reddit. Its signs also mask letters ("p**a m**re") and make
 * faces ("*-*"), so they are dropped only in pairs, and a star only if it opens before a word. */
#include "common/language/text/rewrite.h"

static const struct fence {
    const char *opener, *closer;
    bool opens_in_word, closes_in_word;
} FENCES[NFENCES] = {
    {"***", "***", false, true}, {"**", "**", false, true}, {"*", "*", false, false},
    {"___", "___", false, true}, {"__", "__", true, true},  {"_", "_", false, false},
    {"~~", "~~", true, true},    {"~", "~", false, false},  {"||", "||", true, true},
    {"```", "```", true, true},  {"`", "`", true, true},    {">!", "!<", false, true},
};

static bool is_in_word(char byte)
{
    return is_ascii_alnum(byte) || (byte & 0x80) != 0;
}

/* "@ana__luz" */
static bool is_in_mention(const struct rewrite *rewrite, const char *at)
{
    ptrdiff_t back = -1;

    while (back > -LONGEST_NAME
           && (is_ascii_alnum(rewrite_peek(rewrite, at, back))
               || rewrite_peek(rewrite, at, back) == '_'))
        back--;
    return *at == '_' && rewrite_peek(rewrite, at, back) == '@';
}

static bool may_open(const struct rewrite *rewrite, const char *at, const struct fence *fence)
{
    ptrdiff_t len = (ptrdiff_t)strlen(fence->opener);
    char before = rewrite_peek(rewrite, at, -1), after = rewrite_peek(rewrite, at, len);
    bool follows_opening_mark = rewrite_peek(rewrite, at, -2) == '\xC2'; /* ¡ ¿ « */
    bool is_face = len == 1 && !fence->opens_in_word && rewrite_peek(rewrite, at, 2) == *at
        && !is_in_word(rewrite_peek(rewrite, at, 3));

    if (after == 0 || after == *at || (before == *at && at > rewrite->copied) || is_face)
        return false;
    if (fence->opens_in_word)
        return !is_in_mention(rewrite, at);
    return !is_ascii_space(after)
        && (before == 0 || is_ascii_space(before) || at == rewrite->copied || follows_opening_mark
            || strchr("([\"',", before) != NULL);
}

static bool may_close(const struct rewrite *rewrite, const char *at, const struct fence *fence)
{
    char after = rewrite_peek(rewrite, at, (ptrdiff_t)strlen(fence->closer));

    /* Of a longer run, as in "**p*****", the last signs close. */
    return after != *at && (fence->opens_in_word || !is_ascii_space(at[-1]))
        && (fence->closes_in_word || !is_in_word(after));
}

static const char *find_closer(const struct rewrite *rewrite, const char *at,
                               const struct fence *fence)
{
    for (; (at = memchr(at, fence->closer[0], (size_t)(rewrite->end - at))) != NULL; at++)
        if (rewrite_sees(rewrite, at, fence->closer) && may_close(rewrite, at, fence))
            break;
    return at;
}

/* A fence is not sought again while it is open, nor after a search has failed, so no part of the
 * text is searched twice for it. */
static const char *read_fence(struct rewrite *rewrite, const char *at)
{
    for (size_t i = 0; i < NFENCES; i++)
        if (rewrite->closers[i] == at)
            return rewrite_drop(rewrite, at, at + strlen(FENCES[i].closer));
    for (size_t i = 0; i < NFENCES; i++) {
        const struct fence *fence = &FENCES[i];
        bool is_open = rewrite->closers[i] != NULL && rewrite->closers[i] > at;

        if (*at != fence->opener[0] || is_open || rewrite->never_closes[i]
            || !rewrite_sees(rewrite, at, fence->opener) || !may_open(rewrite, at, fence))
            continue;
        const char *inside = at + strlen(fence->opener);

        rewrite->closers[i] = find_closer(rewrite, inside + 1, fence);
        rewrite->never_closes[i] = rewrite->closers[i] == NULL;
        if (rewrite->closers[i] != NULL)
            return rewrite_drop(rewrite, at, inside);
    }
    return at;
}

/* [words](https://...) shows only its words. No scan goes past the next '['. */
static const char *read_link(struct rewrite *rewrite, const char *at)
{
    const char *target = at + 1;

    while (target < rewrite->end && *target != '[' && *target != ']')
        target++;
    if (!rewrite_sees(rewrite, target, "](http") && !rewrite_sees(rewrite, target, "](<http"))
        return at;
    const char *end = target;

    while (end < rewrite->end && *end != ')' && *end != '[' && !is_ascii_space(*end))
        end++;
    if (rewrite_peek(rewrite, end, 0) != ')')
        return at;
    rewrite->link_target = span_between(target, end + 1);
    return rewrite_drop(rewrite, at, at + 1);
}

/* "> quoted", "## heading" and "-# small print", at the start of a line. */
static const char *read_line_marker(struct rewrite *rewrite, const char *at)
{
    const char *start = at - (at > rewrite->copied && *at == '#' && at[-1] == '-');
    char before = rewrite_peek(rewrite, start, -1);
    ptrdiff_t len = 1;

    while (len < 3 && rewrite_peek(rewrite, at, len) == *at)
        len++;
    return (before == 0 || before == '\n') && rewrite_peek(rewrite, at, len) == ' '
        ? rewrite_drop(rewrite, start, at + len + 1)
        : at;
}

const char *read_markdown(struct rewrite *rewrite, const char *at)
{
    if (at == rewrite->link_target.data)
        return rewrite_drop(rewrite, at, span_end(rewrite->link_target));
    if (*at == '[')
        return read_link(rewrite, at);
    if (*at == '#' || (*at == '>' && rewrite_peek(rewrite, at, 1) != '!'))
        return read_line_marker(rewrite, at);
    return read_fence(rewrite, at);
}
