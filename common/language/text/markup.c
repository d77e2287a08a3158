/* What stands in angle brackets: HTML's tags, and Discord's emotes and mentions.
 *
 * Where a platform shows tags as text, an author could hide words in one. So only known tags are
 * dropped, and a value that reads like prose is kept. No scan goes past the next '<', which keeps
 * the time linear. */
#include "common/language/text/rewrite.h"

enum { SHORTEST_ID = 15 };

static const char INLINE_TAGS[] =
    " a abbr b bdi big cite code del em font i img ins kbd mark q s small "
    "span strike strong sub sup tg-emoji tg-spoiler time tt u wbr ";
static const char SPACING_TAGS[] = " br td th ";
static const char BLOCK_TAGS[] =
    " blockquote body center details div h1 h2 h3 h4 h5 h6 hr html li ol p "
    "pre summary table tbody thead tr ul ";
static const char UNSEEN_ATTRIBUTES[] = " class face rel srcset style ";

/* `list` has a space on each side of each name. */
static bool is_among(struct span name, const char *list)
{
    char padded[LONGEST_NAME + 3] = " ";

    if (name.len == 0 || name.len > LONGEST_NAME)
        return false;
    for (size_t i = 0; i < name.len; i++)
        padded[i + 1] = (char)(name.data[i] | 0x20);
    padded[name.len + 1] = ' ';
    return strstr(list, padded) != NULL;
}

static struct span name_at(const struct rewrite *rewrite, const char *at)
{
    const char *end = at;

    while (end < rewrite->end && (is_ascii_alnum(*end) || *end == '-' || *end == '_'))
        end++;
    return span_between(at, end);
}

/* The first of the bytes in `stops`, or of '<', or the end of the text. */
static const char *skip_to(const struct rewrite *rewrite, const char *at, const char *stops)
{
    while (at < rewrite->end && *at != '<' && strchr(stops, *at) == NULL)
        at++;
    return at;
}

static const char *skip_spaces(const struct rewrite *rewrite, const char *at)
{
    while (at < rewrite->end && is_ascii_space(*at))
        at++;
    return at;
}

struct attribute {
    struct span name, value;
    const char *end; /* NULL if there is no attribute */
};

static struct attribute attribute_at(const struct rewrite *rewrite, const char *at)
{
    struct attribute found = {.name = name_at(rewrite, skip_spaces(rewrite, at))};
    const char *equals = span_end(found.name);
    const char quote[] = {rewrite_peek(rewrite, equals, 1), 0};

    if (found.name.len == 0 || rewrite_peek(rewrite, equals, 0) != '=')
        return found;
    if (quote[0] != '"' && quote[0] != '\'') {
        found.end = skip_to(rewrite, equals + 1, " \t\n>");
        found.value = span_between(equals + 1, found.end);
        return found;
    }
    found.value = span_between(equals + 2, skip_to(rewrite, equals + 2, quote));
    if (rewrite_peek(rewrite, span_end(found.value), 0) == quote[0])
        found.end = span_end(found.value) + 1;
    return found;
}

static bool is_seen(const struct attribute *attribute)
{
    return is_among(attribute->name, " alt ")
        || (memchr(attribute->value.data, ' ', attribute->value.len) != NULL
            && !is_among(attribute->name, UNSEEN_ATTRIBUTES));
}

/* `at` follows the tag's name. NULL if the tag is malformed. */
static const char *tag_end(const struct rewrite *rewrite, const char *at)
{
    for (const char *next; (next = attribute_at(rewrite, at).end) != NULL;)
        at = next;
    at = skip_spaces(rewrite, at);
    at += rewrite_peek(rewrite, at, 0) == '/';
    return rewrite_peek(rewrite, at, 0) == '>' ? at + 1 : NULL;
}

static const char *read_tag(struct rewrite *rewrite, const char *at)
{
    struct span name = name_at(rewrite, at + 1 + (rewrite_peek(rewrite, at, 1) == '/'));
    char gap = is_among(name, BLOCK_TAGS) ? '\n' : is_among(name, SPACING_TAGS) ? ' ' : 0;
    const char *end =
        gap != 0 || is_among(name, INLINE_TAGS) ? tag_end(rewrite, span_end(name)) : NULL;

    if (end == NULL)
        return at;
    for (struct attribute each = attribute_at(rewrite, span_end(name)); each.end != NULL;
         each = attribute_at(rewrite, each.end)) {
        if (is_seen(&each)) {
            rewrite_as_gap(rewrite, at, each.value.data, ' ');
            at = span_end(each.value);
            gap = ' ';
        }
    }
    return gap != 0 ? rewrite_as_gap(rewrite, at, end, gap) : rewrite_drop(rewrite, at, end);
}

/* Reddit's <!-- SC_OFF -->. A longer comment could be someone's words. */
static const char *read_comment(struct rewrite *rewrite, const char *at)
{
    const char *end =
        skip_spaces(rewrite, span_end(name_at(rewrite, skip_spaces(rewrite, at + 4))));

    return rewrite_sees(rewrite, end, "-->") ? rewrite_drop(rewrite, at, end + 3) : at;
}

/* The end of one of Discord's ids and the bracket after it, or NULL. */
static const char *id_end(const struct rewrite *rewrite, const char *at)
{
    const char *end = at;

    while (end < rewrite->end && is_ascii_digit(*end))
        end++;
    return end - at >= SHORTEST_ID && rewrite_peek(rewrite, end, 0) == '>' ? end + 1 : NULL;
}

/* <:risa:123456789012345678>, or <a:...> if it moves. */
static const char *read_emote(struct rewrite *rewrite, const char *at)
{
    const char *colon = span_end(name_at(rewrite, at + (at[1] == 'a' ? 3 : 2)));
    const char *end = rewrite_peek(rewrite, colon, 0) == ':' ? id_end(rewrite, colon + 1) : NULL;

    return end != NULL ? rewrite_as(rewrite, at, end, SPAN(EMOTE_STAND_IN)) : at;
}

/* <@123456789012345678> for a person, <@&...> for a role, <#...> for a channel. */
static const char *read_mention(struct rewrite *rewrite, const char *at)
{
    char kind = rewrite_peek(rewrite, at, 2);
    const char *end = id_end(rewrite, at + 2 + (kind == '!' || kind == '&'));

    if (end == NULL)
        return at;
    struct span mention = SPAN(" @usuario ");

    mention.len -= !is_ascii_alnum(rewrite_peek(rewrite, end, 0));
    return rewrite_as(rewrite, at, end,
                      span_after(mention, !is_ascii_alnum(rewrite_peek(rewrite, at, -1))));
}

/* <t:1700000000:R> is shown as a time, which says nothing. */
static const char *read_timestamp(struct rewrite *rewrite, const char *at)
{
    const char *end = at + 3;

    while (end < rewrite->end && is_ascii_digit(*end))
        end++;
    if (rewrite_peek(rewrite, end, 0) == ':' && is_ascii_letter(rewrite_peek(rewrite, end, 1)))
        end += 2;
    return end - at > 8 && rewrite_peek(rewrite, end, 0) == '>'
        ? rewrite_as_gap(rewrite, at, end + 1, ' ')
        : at;
}

static const char *read_bracketed_link(struct rewrite *rewrite, const char *at)
{
    const char *end = skip_to(rewrite, at + 1, " \t\n>");

    if (rewrite_peek(rewrite, end, 0) != '>')
        return at;
    rewrite_as_gap(rewrite, at, at + 1, ' ');
    return rewrite_as_gap(rewrite, end, end + 1, ' ');
}

const char *read_markup(struct rewrite *rewrite, const char *at)
{
    if (*at != '<')
        return read_markdown(rewrite, at);
    if (rewrite_sees(rewrite, at, "<:") || rewrite_sees(rewrite, at, "<a:"))
        return read_emote(rewrite, at);
    if (rewrite_sees(rewrite, at, "<@") || rewrite_sees(rewrite, at, "<#"))
        return read_mention(rewrite, at);
    if (rewrite_sees(rewrite, at, "<t:"))
        return read_timestamp(rewrite, at);
    if (rewrite_sees(rewrite, at, "<http://") || rewrite_sees(rewrite, at, "<https://"))
        return read_bracketed_link(rewrite, at);
    return rewrite_sees(rewrite, at, "<!--") ? read_comment(rewrite, at) : read_tag(rewrite, at);
}
