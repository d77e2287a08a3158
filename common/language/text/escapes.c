/* Characters that were written as something else on their way here:
 *
 *     &eacute;   &#233;   \u00e9   \xc3\xa9   <U+00E9>   <c3><a9>   Ã©
 *
 * An escaped byte is read as the Latin-1 character of that number. That is right as it stands, or
 * else it is mojibake, which the next pass mends. */
#include "common/base/utf8.h"
#include "common/language/text/rewrite.h"

enum { NO_BREAK_SPACE = 0xA0, REPLACEMENT = 0xFFFD, LAST_CODE = 0x10FFFF, LONGEST_ENTITY = 8 };

/* What Windows-1252 has from 0x80 to 0x9F, with Latin-1's controls in its five holes. */
static const uint16_t WINDOWS_CODES[32] = {
    0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021, 0x2C6,  0x2030, 0x160,
    0x2039, 0x152,  0x8D,   0x17D,  0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};

/* HTML's names for the characters from U+00A0 to U+00FF. */
static const char LATIN_ENTITIES[96][LONGEST_ENTITY] = {
    "nbsp",   "iexcl",  "cent",   "pound",  "curren", "yen",    "brvbar", "sect",   "uml",
    "copy",   "ordf",   "laquo",  "not",    "shy",    "reg",    "macr",   "deg",    "plusmn",
    "sup2",   "sup3",   "acute",  "micro",  "para",   "middot", "cedil",  "sup1",   "ordm",
    "raquo",  "frac14", "frac12", "frac34", "iquest", "Agrave", "Aacute", "Acirc",  "Atilde",
    "Auml",   "Aring",  "AElig",  "Ccedil", "Egrave", "Eacute", "Ecirc",  "Euml",   "Igrave",
    "Iacute", "Icirc",  "Iuml",   "ETH",    "Ntilde", "Ograve", "Oacute", "Ocirc",  "Otilde",
    "Ouml",   "times",  "Oslash", "Ugrave", "Uacute", "Ucirc",  "Uuml",   "Yacute", "THORN",
    "szlig",  "agrave", "aacute", "acirc",  "atilde", "auml",   "aring",  "aelig",  "ccedil",
    "egrave", "eacute", "ecirc",  "euml",   "igrave", "iacute", "icirc",  "iuml",   "eth",
    "ntilde", "ograve", "oacute", "ocirc",  "otilde", "ouml",   "divide", "oslash", "ugrave",
    "uacute", "ucirc",  "uuml",   "yacute", "thorn",  "yuml"};

static const struct {
    char name[LONGEST_ENTITY];
    uint16_t code;
} OTHER_ENTITIES[] = {
    {"amp", 0x26},      {"lt", 0x3C},      {"gt", 0x3E},      {"quot", 0x22},    {"apos", 0x27},
    {"hellip", 0x2026}, {"ndash", 0x2013}, {"mdash", 0x2014}, {"lsquo", 0x2018}, {"rsquo", 0x2019},
    {"ldquo", 0x201C},  {"rdquo", 0x201D}, {"bull", 0x2022},  {"euro", 0x20AC},  {"trade", 0x2122},
    {"hearts", 0x2665}, {"larr", 0x2190},  {"rarr", 0x2192},  {"ensp", 0x2002},  {"emsp", 0x2003},
    {"thinsp", 0x2009}, {"zwnj", 0x200C},  {"zwj", 0x200D},   {"lrm", 0x200E},   {"rlm", 0x200F}};

/* A character as it was written; end is NULL if there is none. */
struct escaped {
    int32_t code;
    const char *end;
};

static const struct escaped NOT_ESCAPED = {0, NULL};

static int digit_value(char byte)
{
    return is_ascii_digit(byte) ? byte - '0'
        : is_ascii_letter(byte) ? (byte | 0x20) - 'a' + 10
                                : 36;
}

/* From `fewest` to `most` digits, and then the byte `closer` unless that is 0. */
static struct escaped number_at(const struct rewrite *rewrite, const char *at, int base, int fewest,
                                int most, char closer)
{
    int64_t code = 0;
    int count = 0;

    for (; count < most && digit_value(rewrite_peek(rewrite, at, count)) < base; count++)
        code = code * base + digit_value(at[count]);
    if (count < fewest || code == 0 || code > LAST_CODE
        || (closer != 0 && rewrite_peek(rewrite, at, count) != closer))
        return NOT_ESCAPED;
    return (struct escaped){(int32_t)code, at + count + (closer != 0)};
}

static struct escaped named_entity_at(const struct rewrite *rewrite, const char *at)
{
    char name[LONGEST_ENTITY] = {0};
    int len = 0;

    for (; len < LONGEST_ENTITY - 1 && is_ascii_alnum(rewrite_peek(rewrite, at, len)); len++)
        name[len] = at[len];
    if (rewrite_peek(rewrite, at, len) != ';')
        return NOT_ESCAPED;
    for (size_t i = 0; i < COUNT_OF(OTHER_ENTITIES); i++)
        if (memcmp(name, OTHER_ENTITIES[i].name, sizeof name) == 0)
            return (struct escaped){OTHER_ENTITIES[i].code, at + len + 1};
    for (size_t i = 0; i < COUNT_OF(LATIN_ENTITIES); i++)
        if (memcmp(name, LATIN_ENTITIES[i], sizeof name) == 0)
            return (struct escaped){NO_BREAK_SPACE + (int32_t)i, at + len + 1};
    return NOT_ESCAPED;
}

/* `at` follows the ampersand. Text that was escaped twice has "&amp;quot;". */
static struct escaped entity_at(const struct rewrite *rewrite, const char *at)
{
    struct escaped found = NOT_ESCAPED;

    do {
        struct escaped inner = rewrite_peek(rewrite, at, 0) != '#' ? named_entity_at(rewrite, at)
            : (rewrite_peek(rewrite, at, 1) | 0x20) == 'x'
            ? number_at(rewrite, at + 2, 16, 1, 8, ';')
            : number_at(rewrite, at + 1, 10, 1, 8, ';');

        if (inner.end == NULL)
            break;
        found = inner;
        at = inner.end;
    } while (found.code == '&');
    return found;
}

/* "C:\nuevo" */
static bool follows_drive(const struct rewrite *rewrite, const char *backslash)
{
    char letter = rewrite_peek(rewrite, backslash, -2);

    return rewrite_peek(rewrite, backslash, -1) == ':' && letter >= 'C' && letter <= 'F'
        && !is_ascii_alnum(rewrite_peek(rewrite, backslash, -3));
}

/* `at` follows the backslash. Text that was escaped twice has "\\n". */
static struct escaped backslashed_at(const struct rewrite *rewrite, const char *at)
{
    at += rewrite_peek(rewrite, at, 0) == '\\';
    char letter = rewrite_peek(rewrite, at, 0);

    switch (letter) {
    case 'x':
        return number_at(rewrite, at + 1, 16, 2, 2, 0);
    case 'u':
        return number_at(rewrite, at + 1, 16, 4, 4, 0);
    case 'U':
        return number_at(rewrite, at + 1, 16, 8, 8, 0);
    case 'n':
    case 'r':
    case 't':
        return follows_drive(rewrite, at - 1) ? NOT_ESCAPED : (struct escaped){' ', at + 1};
    default:
        return letter != 0 && strchr("'\"/*_~|.!#[]()>-", letter) != NULL
            ? (struct escaped){letter, at + 1}
            : NOT_ESCAPED;
    }
}

/* R prints a character as <U+00E9>, and a stray byte as <e9>. `at` follows the bracket. */
static struct escaped bracketed_at(const struct rewrite *rewrite, const char *at)
{
    if (rewrite_sees(rewrite, at, "U+") || rewrite_sees(rewrite, at, "u+"))
        return number_at(rewrite, at + 2, 16, 4, 8, '>');
    struct escaped byte = number_at(rewrite, at, 16, 2, 2, '>');

    return byte.code >= 0x80
            && !(is_ascii_digit(at[0]) && is_ascii_digit(at[1])
                 && rewrite_peek(rewrite, at, -2) != '>')
        ? byte
        : NOT_ESCAPED;
}

static struct escaped escaped_at(const struct rewrite *rewrite, const char *at)
{
    switch (rewrite_peek(rewrite, at, 0)) {
    case '&':
        return entity_at(rewrite, at + 1);
    case '\\':
        return backslashed_at(rewrite, at + 1);
    case '<':
        return bracketed_at(rewrite, at + 1);
    default:
        return NOT_ESCAPED;
    }
}

static bool is_surrogate(int32_t code)
{
    return code >= 0xD800 && code <= 0xDFFF;
}

typedef struct escaped character_reader(const struct rewrite *rewrite, const char *at);

/* An emoji may come as the two halves that UTF-16 has for it. */
static struct escaped whole_character(const struct rewrite *rewrite, const char *at,
                                      character_reader *read)
{
    struct escaped high = read(rewrite, at);

    if (high.end == NULL || !is_surrogate(high.code))
        return high;
    struct escaped low = high.code < 0xDC00 ? read(rewrite, high.end) : NOT_ESCAPED;

    if (low.end == NULL || low.code < 0xDC00 || low.code > 0xDFFF)
        return (struct escaped){REPLACEMENT, high.end};
    return (struct escaped){0x10000 + ((high.code - 0xD800) << 10) + (low.code - 0xDC00), low.end};
}

const char *read_escape(struct rewrite *rewrite, const char *at)
{
    struct escaped found = whole_character(rewrite, at, escaped_at);

    if (found.end == NULL)
        return at;
    /* A written-out line break is as often a script's stand-in for a space, so it ends nothing. */
    if ((found.code < 0x80 && is_ascii_space((char)found.code))
        || (found.code == NO_BREAK_SPACE && span_ends(span_between(at, found.end), "nbsp;")))
        return rewrite_as_gap(rewrite, at, found.end, ' ');
    return rewrite_as_code(rewrite, at, found.end, found.code);
}

/* The byte that would be shown as this character, if it could continue a UTF-8 sequence; or 0. */
static unsigned continuation_shown_as(int32_t code)
{
    if (code >= 0x80 && code <= 0xBF)
        return (unsigned)code;
    for (unsigned i = 0; i < COUNT_OF(WINDOWS_CODES); i++)
        if (code == WINDOWS_CODES[i])
            return 0x80 + i;
    return 0;
}

static struct escaped misread_at(const struct rewrite *rewrite, const char *at)
{
    static const int32_t smallest[] = {0, 0x80, 0x800, 0x10000};

    if (rewrite->end - at < 2 || !opens_mojibake(at))
        return NOT_ESCAPED;
    int32_t lead = utf8_decode(at, rewrite->end).code;
    int ntails = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    struct escaped found = {lead & 0x3F >> ntails, at + 2};

    for (int i = 0; i < ntails; i++) {
        if (found.end == rewrite->end)
            return NOT_ESCAPED;
        struct rune tail = utf8_decode(found.end, rewrite->end);
        unsigned byte = continuation_shown_as(tail.code);

        if (byte == 0)
            return NOT_ESCAPED;
        found = (struct escaped){found.code << 6 | (int32_t)(byte & 0x3F), found.end + tail.len};
    }
    /* Spanish has "í" before marks, as in "aquí…”", so it counts only as half an emoji. */
    return found.code >= smallest[ntails] && (lead != 0xED || is_surrogate(found.code))
        ? found
        : NOT_ESCAPED;
}

const char *read_mojibake(struct rewrite *rewrite, const char *at)
{
    struct escaped found = whole_character(rewrite, at, misread_at);

    return found.end != NULL && found.code != REPLACEMENT
        ? rewrite_as_code(rewrite, at, found.end, found.code)
        : at;
}
