/* Each scan_ function returns the end of the token of its kind that starts at `at`, or `at`
 * itself if there is none. */
#include "common/language/text/tokenize.h"

#include "common/base/bytemask.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/text/unicode.h"

/* These bound every look ahead that may come to nothing, which keeps the time linear. */
enum { LONGEST_HOST = 80, LONGEST_MASK = 8 };

static bool is_one_of(char byte, const char *set)
{
    for (; *set != '\0'; set++)
        if (*set == byte)
            return true;
    return false;
}

static enum character_class class_at(const char *at, const char *end)
{
    return at < end ? character_class(utf8_decode(at, end).code) : CHARACTER_SPACE;
}

static bool is_alnum_at(const char *at, const char *end)
{
    enum character_class class = class_at(at, end);

    return class == CHARACTER_LETTER || class == CHARACTER_DIGIT;
}

static bool starts_with(const char *at, const char *end, const char *prefix)
{
    for (; *prefix != '\0'; prefix++, at++)
        if (at == end || (is_ascii_letter(*at) ? *at | 0x20 : *at) != *prefix)
            return false;
    return true;
}

/* Skips letters of ASCII and of Latin-1, which in UTF-8 follow the byte 0xC3. It may stop early:
 * callers go on character by character. */
ALWAYS_INLINE const char *skip_latin_letters(const char *at, const char *end)
{
    if (end - at < (ptrdiff_t)sizeof(byte_vector)) {
        while (at < end && is_ascii_letter(*at))
            at++;
        return at;
    }
    byte_vector bytes = byte_vector_load(at), lower = bytes | 0x20;
    uint64_t leads = byte_vector_bits(bytes == (signed char)0xC3);
    /* Any continuation byte but those of × and ÷. */
    uint64_t tails = byte_vector_bits((bytes < (signed char)0xC0) & (lower != (signed char)0xB7));
    uint64_t letters = byte_vector_bits((lower >= 'a') & (lower <= 'z'));

    return at + __builtin_ctzll(~(letters | (leads & tails >> 1) * 3));
}

/* Signs that stand for letters: "p*ta", "m@ldito", "id!ota", "put@", "mier**". */
static const char *skip_mask(const char *word, const char *at, const char *end)
{
    const char *after = at;

    while (after < end && after - at < LONGEST_MASK && is_one_of(*after, "*@$#%!"))
        after++;
    size_t len = (size_t)(after - at);

    if (len == 0 || is_ascii_digit(at[-1]))
        return at;
    if (class_at(after, end) != CHARACTER_LETTER) {
        while (after > at && after[-1] == '!')
            after--;
        /* A single star after a longer word closes *emphasis*. */
        return after - at == 1 && *at != '@' && at - word > 3 ? at : after;
    }
    /* Alone, these more often start a hashtag or a mention, or end a sentence. */
    if (len == 1 && (*at == '#' || (*at == '@' && at - word > 3 && *after != 's')))
        return at;
    if (at[0] == '!' && (len > 1 || *after < 'a'))
        return at;
    return after;
}

static const char *scan_word(const char *at, const char *end)
{
    const char *word = at;
    const char *visible = at; /* invisible characters belong to a word only inside it */

    for (;;) {
        const char *after = skip_latin_letters(at, end);

        if (after > at)
            at = visible = after;
        if (at == end || *at == ' ')
            return visible;

        struct rune rune = utf8_decode(at, end);
        enum character_class class = character_class(rune.code);

        if (class == CHARACTER_LETTER || class == CHARACTER_DIGIT || class == CHARACTER_MARK)
            at = visible = at + rune.len;
        else if (class == CHARACTER_INVISIBLE)
            at += rune.len;
        else if (at > word && (after = skip_mask(word, at, end)) > at)
            at = visible = after;
        else
            return visible;
    }
}

/* "3.5", "1,000", "12:30", "1/2/2020"; but "1d10t4" and "5pm" are words. */
static const char *scan_number(const char *at, const char *end)
{
    const char *after = at;

    while (after < end && is_ascii_digit(*after))
        after++;
    if (class_at(after, end) == CHARACTER_LETTER)
        return at;
    while (end - after > 1 && is_one_of(*after, ".,:/-") && is_ascii_digit(after[1]))
        for (after++; after < end && is_ascii_digit(*after);)
            after++;
    return after;
}

static const char *scan_name(const char *at, const char *end)
{
    const char *after = skip_latin_letters(at + 1, end);

    while (after < end && *after != ' '
           && (*after == '_' || is_alnum_at(after, end) || class_at(after, end) == CHARACTER_MARK))
        after += utf8_decode(after, end).len;
    return after > at + 1 ? after : at;
}

/* To the next space, less the punctuation of the sentence around the link. */
static const char *link_end(const char *at, const char *end)
{
    const char *start = at;

    while (at < end && *at != '"') {
        if ((unsigned char)(*at - '!') <= '~' - '!')
            at++;
        else if (is_alnum_at(at, end))
            at += utf8_decode(at, end).len;
        else
            break;
    }
    while (at > start && is_one_of(at[-1], ".,;:!?)]'"))
        at--;
    return at;
}

/* Without a scheme, only endings that are not Spanish words: "hola.es que" is no link. */
static bool is_domain_ending(const char *at, const char *end, bool has_path)
{
    static const char *const endings[] = {".com", ".org", ".net", ".mx", ".edu", ".gob", ".info"};

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if ((size_t)(end - at) == strlen(endings[i]) && starts_with(at, end, endings[i]))
            return true;
    return has_path && end - at == 3 && is_ascii_letter(at[1]) && is_ascii_letter(at[2]);
}

static const char *skip_address_part(const char *at, const char *end, const char *joiners)
{
    const char *start = at;

    while (at < end && at - start < LONGEST_HOST) {
        if (is_ascii_alnum(*at)
            || (is_one_of(*at, joiners) && at > start && is_alnum_at(at + 1, end)))
            at++;
        else if (*at == '\xC3' && is_alnum_at(at, end))
            at += 2;
        else
            break;
    }
    return at;
}

/* The ending must be short or known, or else "m@ldito.eres" would be an address. */
static const char *scan_address(const char *at, const char *end)
{
    const char *sign = skip_address_part(at, end, ".-_+");

    if (sign == end || *sign != '@')
        return at;
    const char *after = skip_address_part(sign + 1, end, ".-");
    const char *dot = memrchr(sign, '.', (size_t)(after - sign));

    return dot != NULL && dot - sign > 2
            && (is_domain_ending(dot, after, true) || (sign - at > 2 && after - dot <= 7))
        ? after
        : at;
}

static const char *scan_link(const char *at, const char *end)
{
    const char *after = at, *last_dot = NULL;

    if (starts_with(at, end, "http://") || starts_with(at, end, "https://")
        || starts_with(at, end, "www."))
        return link_end(at, end);
    for (; after < end && after - at < LONGEST_HOST; after++) {
        if (is_one_of(*after, ".@-_") && end - after > 1 && is_ascii_alnum(after[1]))
            last_dot = *after == '.' ? after : last_dot;
        else if (!is_ascii_alnum(*after))
            break;
    }
    if (memchr(at, '@', (size_t)(end - at < LONGEST_HOST ? end - at : LONGEST_HOST)) != NULL
        && scan_address(at, end) > at)
        return scan_address(at, end);
    bool has_path = after < end && *after == '/';

    if (last_dot == NULL || is_alnum_at(after, end) || !is_domain_ending(last_dot, after, has_path))
        return at;
    return has_path ? link_end(after, end) : after;
}

static const char *scan_emoticon(const char *at, const char *end)
{
    static const char whole[][8] = {"<3",  "</3", "^_^", "^^",  "-_-", "-.-",  "._.", "*-*",
                                    "*_*", ">_<", ">.<", ">:(", ">:v", "u.u",  "n.n", "o.o",
                                    "o_o", "t_t", "u_u", "n_n", "7u7", "xd",   ">:c", "¬_¬",
                                    ".l.", "t.t", ";_;", "x_x", "^.^", "\\o/", "¬¬"};
    const char *after = at;

    if (end - at < 2 || at[1] == ' ' || (at[1] == at[0] && at[0] != '^')
        || (is_ascii_letter(at[0]) && is_ascii_letter(at[1]) && (at[0] | 0x20) != 'x'))
        return at;
    for (size_t i = 0; i < COUNT_OF(whole) && after == at; i++)
        if ((*at | 0x20) == (whole[i][0] | 0x20) && starts_with(at, end, whole[i]))
            after = at + strlen(whole[i]);
    if (after == at && is_one_of(*at, ":;=")) {
        const char *mouth = at + 1 + (end - at > 2 && is_one_of(at[1], "-'"));

        if (mouth < end && is_one_of(*mouth, *at == ':' ? ")(DdPpOoSsVvCc3/|*$@[]" : ")(DdPp"))
            after = mouth + 1;
    }
    if (after == at)
        return at;
    for (const char *face = after;
         after < end && after - face < LONGEST_HOST && *after == face[-1];)
        after++;
    bool ends_in_bracket = after[-1] == ')' || after[-1] == '(';

    return ends_in_bracket || !is_alnum_at(after, end) ? after : at;
}

static const char *scan_run(const char *at, const char *end, size_t len)
{
    const char *after = at + len;

    while ((size_t)(end - after) >= len && memcmp(after, at, len) == 0)
        after += len;
    return after;
}

static bool take(struct token *token, enum token_kind kind, const char *after)
{
    token->kind = kind;
    token->text.len = (size_t)(after - token->text.data);
    return token->text.len > 0;
}

/* Fills in the token that starts at token->text.data; false if none starts there. */
static bool scan_token(struct token *token, const char *end)
{
    const char *at = token->text.data;
    struct rune first = utf8_decode(at, end);
    enum character_class class = character_class(first.code);
    if (class == CHARACTER_SPACE || class == CHARACTER_INVISIBLE || class == CHARACTER_MARK)
        return false;
    if (class == CHARACTER_LINE_BREAK) {
        token->starts_line = true;
        return false;
    }
    /* Of ASCII, only a keycap's "1", "#" or "*" starts an emoji, and the rest of it is not ASCII.
     */
    if (class != CHARACTER_LETTER && end - at > 1 && (at[1] & 0x80) != 0
        && take(token, TOKEN_EMOJI, emoji_end(at, end)))
        return true;
    if (*at != '@' && *at != '#' && (first.code < 0x80 || class == CHARACTER_SYMBOL)
        && take(token, TOKEN_EMOTICON, scan_emoticon(at, end)))
        return true;
    if (class == CHARACTER_LETTER || class == CHARACTER_DIGIT)
        return take(token, TOKEN_LINK, scan_link(at, end))
            || (class == CHARACTER_DIGIT && take(token, TOKEN_NUMBER, scan_number(at, end)))
            || take(token, TOKEN_WORD, scan_word(at, end));
    if (starts_with(at, end, "<url>")) /* how corpora mask their links */
        return take(token, TOKEN_LINK, at + strlen("<url>"));
    if ((*at == '@' && take(token, TOKEN_MENTION, scan_name(at, end)))
        || (*at == '#' && take(token, TOKEN_HASHTAG, scan_name(at, end))))
        return true;
    return take(token, class == CHARACTER_PUNCTUATION ? TOKEN_PUNCTUATION : TOKEN_SYMBOL,
                scan_run(at, end, first.len));
}

/* Most tokens are plain letters before a space, perhaps with a mark between. "xd" is a face. */
ALWAYS_INLINE bool scan_plain_word(struct token *token, const char *end)
{
    const char *at = token->text.data;
    const char *after = skip_latin_letters(at, end);
    bool is_whole = after == end || *after == ' ' || *after == ','
        || ((*after == '.' || *after == '?')
            && (after + 1 == end || after[1] == ' ' || after[1] == *after));

    return is_whole && (*at | 0x20) != 'x' && take(token, TOKEN_WORD, after);
}

static void make_room(struct tokens *tokens)
{
    size_t quarter = tokens->count / 4;

    if (tokens->most == 0 || 2 * tokens->capacity <= tokens->most) {
        RESERVE(tokens->items, tokens->capacity, tokens->count + 1);
        return;
    }
    struct token *middle = tokens->items + 2 * quarter;

    memmove(middle, middle + quarter, (tokens->count - 3 * quarter) * sizeof *middle);
    tokens->count -= quarter;
}

void tokenize(struct span text, struct tokens *tokens)
{
    const char *end = span_end(text);
    bool starts_line = false;

    tokens->count = 0;
    for (const char *at = text.data; at < end;) {
        if (tokens->count == tokens->capacity)
            make_room(tokens);
        struct token *token = &tokens->items[tokens->count];

        token->text.data = at;
        token->starts_line = starts_line;
        if (scan_plain_word(token, end) || scan_token(token, end)) {
            at += token->text.len;
            at += at < end && *at == ' ';
            tokens->count++;
            starts_line = false;
        } else {
            at += utf8_decode(at, end).len;
            starts_line = token->starts_line;
        }
    }
}

void tokens_free(struct tokens *tokens)
{
    free(tokens->items);
    *tokens = (struct tokens){0};
}
