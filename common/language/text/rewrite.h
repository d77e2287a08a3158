/* One pass over a text on its way to being visible: what visible.c shares with its readers. */
#ifndef COMMON_LANGUAGE_TEXT_REWRITE_H
#define COMMON_LANGUAGE_TEXT_REWRITE_H

#include "common/language/text/visible.h"

enum { NFENCES = 12, LONGEST_NAME = 32 /* of a tag, an attribute or a user */ };

struct rewrite {
    struct visible *visible;
    const char *start, *end;
    const char *copied; /* all before this has gone to `out` */
    struct buffer *out;

    /* Markdown that has been opened: where it closes, or NULL. */
    const char *closers[NFENCES];
    bool never_closes[NFENCES];
    struct span link_target;
};

/* Each of these returns `end`. Replacements are made from left to right. One must not hold more
 * than one token, or two tokens would have the same source. */
const char *rewrite_as(struct rewrite *rewrite, const char *start, const char *end,
                       struct span replacement);

/* As a space or a line break, unless the words are apart already. */
const char *rewrite_as_gap(struct rewrite *rewrite, const char *start, const char *end, char gap);

const char *rewrite_as_code(struct rewrite *rewrite, const char *start, const char *end,
                            int32_t code);

static inline const char *rewrite_drop(struct rewrite *rewrite, const char *start, const char *end)
{
    return rewrite_as(rewrite, start, end, SPAN(""));
}

/* The byte at a place, or 0 outside the text. */
static inline char rewrite_peek(const struct rewrite *rewrite, const char *at, ptrdiff_t offset)
{
    return offset < rewrite->end - at && offset >= rewrite->start - at ? at[offset] : 0;
}

static inline bool rewrite_sees(const struct rewrite *rewrite, const char *at, const char *text)
{
    return span_starts(span_between(at, rewrite->end), text);
}

/* A reader is called at each byte that may concern it. It returns the end of what it has dealt
 * with, or `at` if there is nothing for it there. */
const char *read_escape(struct rewrite *rewrite, const char *at);
const char *read_mojibake(struct rewrite *rewrite, const char *at);
const char *read_markup(struct rewrite *rewrite, const char *at);
const char *read_markdown(struct rewrite *rewrite, const char *at);

/* Python prints bytes as b'...'. */
static inline bool is_bytes_literal(struct span text)
{
    return text.len > 3 && text.data[0] == 'b' && (text.data[1] == '\'' || text.data[1] == '"')
        && text.data[text.len - 1] == text.data[1];
}

/* Whether the character, misread from a byte, is one with which mojibake opens. */
static inline bool opens_mojibake(const char *at)
{
    return at[0] == '\xC3'
        && (at[1] == '\x82' || at[1] == '\x83' || at[1] == '\x85' || at[1] == '\x8C'
            || at[1] == '\xA2' || at[1] == '\xAD' || at[1] == '\xAF' || at[1] == '\xB0');
}

#endif
