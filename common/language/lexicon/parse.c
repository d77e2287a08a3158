/* One file of a word list: see bronca-lexicon(5). */
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/lexicon/build.h"

enum { LONGEST_LINE = 4096, MAX_OPTIONAL_SLOTS = 4 };

#define EVERY_CLASS ((1U << NCLASSES) - 1)

static const struct {
    const char *name;
    unsigned classes;
} SLOT_CLASSES[] = {
    {"noun", CLASS(NOUN) | CLASS(PROPN)},
    {"verb", VERBS},
    {"adj", CLASS(ADJ)},
    {"adv", CLASS(ADV)},
    {"det", CLASS(DET)},
    {"pron", CLASS(PRON)},
    {"prep", CLASS(ADP)},
    {"conj", CLASS(CCONJ) | CLASS(SCONJ)},
    {"intj", CLASS(INTJ)},
    {"num", CLASS(NUM)},
    {"number", CLASS(NUM)},
    {"infinitive", 1U << SLOT_INFINITIVE},
    {"gerund", 1U << SLOT_GERUND},
    {"participle", 1U << SLOT_PARTICIPLE},
    {"any", (CLASS(PUNCT) - 1) | CLASS(MENTION) | CLASS(X)},
};

struct parser {
    struct lexicon *lexicon;
    uint32_t list;
    size_t line;
    struct tokens tokens;
    struct span slots[MAX_SLOTS];
    size_t nslots;
    struct error *err;
};

#define refuse(parser, ...)                                                                        \
    error_at((parser)->err, (parser)->lexicon->lists[(parser)->list].path, (parser)->line,         \
             __VA_ARGS__)

static bool is_plain_word(struct span text)
{
    for (size_t i = 0; i < text.len; i++)
        if ((text.data[i] < 'a' || text.data[i] > 'z') && text.data[i] != '\xC3'
            && (i == 0 || text.data[i - 1] != '\xC3'))
            return false;
    return text.len > 0;
}

/* Entries are read by the tokeniser that reads posts, so they match whatever they look like. */
static bool is_one_token(struct parser *parser, struct span text, struct token *token)
{
    *token = (struct token){.text = text, .kind = TOKEN_WORD};
    if (is_plain_word(text))
        return true;
    tokenize(text, &parser->tokens);
    if (parser->tokens.count != 1)
        return false;
    *token = parser->tokens.items[0];
    return true;
}

static bool is_face(struct parser *parser, struct span text)
{
    struct token token;

    return is_one_token(parser, text, &token) && token.kind == TOKEN_EMOTICON;
}

static bool parse_word(struct parser *parser, struct span text, struct spelling *word)
{
    struct token token;

    if (!is_one_token(parser, text, &token) || token.kind == TOKEN_MENTION
        || token.kind == TOKEN_LINK)
        return refuse(parser,
                      "\"%.*s\" is not one word, emoji or emoticon; write one entry a line, and "
                      "put spaces between the parts of a phrase",
                      SPAN_QUOTED(text));
    spelling_of_token(&token, word);
    return word->len < SPELLING_MAX - 4
        || refuse(parser, "\"%.*s\" is too long for a word; shorten it", SPAN_QUOTED(text));
}

static bool parse_class(struct parser *parser, struct span name, struct edge *edge)
{
    for (size_t i = 0; i < COUNT_OF(SLOT_CLASSES); i++) {
        if (span_is(name, SLOT_CLASSES[i].name)) {
            edge->classes = SLOT_CLASSES[i].classes;
            return true;
        }
    }
    return refuse(parser,
                  "unknown word class \"%.*s\"; use one from bronca-lexicon(5), such as adj",
                  SPAN_QUOTED(name));
}

static bool parse_pattern(struct parser *parser, struct span text, struct edge *edge)
{
    bool is_suffix = span_starts(text, "*");
    struct spelling affix, pattern = spelling_from(is_suffix ? SPAN("*") : SPAN(""));

    if (parser->nslots > 1 || text.len < 3)
        return refuse(parser,
                      "\"%.*s\": a star needs two letters or more, and cannot be in a phrase",
                      SPAN_QUOTED(text));
    if (!parse_word(parser, (struct span){text.data + is_suffix, text.len - 1}, &affix))
        return false;
    spelling_append(&pattern, spelling_span(&affix));
    spelling_append(&pattern, is_suffix ? SPAN("") : SPAN("*"));
    edge->symbol = lexicon_intern(parser->lexicon, spelling_span(&pattern));
    return true;
}

static void note_rudeness(struct parser *parser, const struct edge *edge)
{
    struct symbol *word = &parser->lexicon->symbols[edge->symbol];
    const struct word_list *list = &parser->lexicon->lists[parser->list];
    uint64_t traits = list->rule > RULE_NEVER ? TRAIT(GUARDED) : list->traits;

    if ((traits & RUDE) != 0)
        word->rudeness = parser->nslots == 1 ? word->rudeness + RUDE_ENTRY : word->rudeness | 1;
    word->is_lemma |= !edge->exact && (traits & (RUDE | TRAIT(GUARDED))) != 0;
    word->is_guarded |= (traits & TRAIT(GUARDED)) != 0;
}

/* One alternative of a slot: word, =word, word/class, affix*, <class> or a face. */
static bool parse_choice(struct parser *parser, struct span text, struct edge *edge)
{
    struct spelling word;

    edge->classes = EVERY_CLASS;
    if (text.len > 2 && span_starts(text, "<") && span_ends(text, ">")) {
        edge->symbol = ANY_WORD;
        return edge->from != ROOT
            ? parse_class(parser, (struct span){text.data + 1, text.len - 2}, edge)
            : refuse(parser, "an entry cannot open with %.*s; put a word first", SPAN_QUOTED(text));
    }
    if (!is_plain_word(text) && !is_face(parser, text)) {
        struct span class = text;

        edge->exact = span_starts(text, "=");
        text = span_after(span_cut(&class, '/'), edge->exact);
        if (class.len > 0 && !parse_class(parser, class, edge))
            return false;
        if (span_starts(text, "*") || span_ends(text, "*"))
            return parse_pattern(parser, text, edge);
    }
    if (!parse_word(parser, text, &word))
        return false;
    edge->symbol = lexicon_intern(parser->lexicon, spelling_span(&word));
    note_rudeness(parser, edge);
    return true;
}

static bool add_edges(struct parser *parser, struct span slot, struct edge shape)
{
    bool literal = memchr(slot.data, '|', slot.len) == NULL || is_face(parser, slot);

    while (slot.len > 0) {
        struct edge edge = shape;

        if (!parse_choice(parser, span_cut(&slot, literal ? ' ' : '|'), &edge))
            return false;
        lexicon_add_edge(parser->lexicon, edge);
    }
    return true;
}

static bool is_optional(struct span slot)
{
    return slot.len > 1 && span_ends(slot, "?");
}

static bool add_rest(struct parser *parser, uint32_t node, size_t next);

/* Adds the ways through a slot, from a node, and on to the end of the entry. */
static bool add_slot(struct parser *parser, uint32_t from, struct span slot, size_t next)
{
    size_t required = next;
    bool is_new = false;

    while (required < parser->nslots && is_optional(parser->slots[required]))
        required++;
    if (required == parser->nslots
        && !add_edges(parser, slot,
                      (struct edge){.from = from, .to = parser->list, .ends_entry = 1}))
        return false;
    if (next == parser->nslots)
        return true;
    uint32_t to = lexicon_node(parser->lexicon, from, slot, &is_new);

    return (!is_new || add_edges(parser, slot, (struct edge){.from = from, .to = to}))
        && add_rest(parser, to, next);
}

static bool add_rest(struct parser *parser, uint32_t node, size_t next)
{
    for (; next < parser->nslots; next++) {
        struct span slot = parser->slots[next];
        bool optional = is_optional(slot);

        if (!add_slot(parser, node, (struct span){slot.data, slot.len - optional}, next + 1))
            return false;
        if (!optional)
            break;
    }
    return true;
}

static bool add_respelling(struct parser *parser)
{
    struct spelling typed, meant;

    if (!parse_word(parser, parser->slots[0], &typed)
        || !parse_word(parser, parser->slots[2], &meant))
        return false;
    uint32_t from = lexicon_intern(parser->lexicon, spelling_span(&typed));
    uint32_t to = lexicon_intern(parser->lexicon, spelling_span(&meant));

    parser->lexicon->symbols[from].respelling = to;
    parser->nslots = 1;
    return add_slot(parser, ROOT, parser->slots[0], 1);
}

static bool split_slots(struct parser *parser, struct span entry)
{
    size_t optional = 0;

    for (parser->nslots = 0; entry.len > 0; parser->nslots++) {
        struct span slot = {entry.data, 0};

        while (slot.len < entry.len && !is_ascii_space(entry.data[slot.len]))
            slot.len++;
        optional += is_optional(slot);
        if (parser->nslots == MAX_SLOTS || optional > MAX_OPTIONAL_SLOTS)
            return refuse(parser, "a phrase of over %d words, or over %d optional ones; shorten it",
                          MAX_SLOTS, MAX_OPTIONAL_SLOTS);
        parser->slots[parser->nslots] = slot;
        entry = span_trim(span_after(entry, slot.len));
    }
    return true;
}

static bool parse_entry(struct parser *parser, struct span entry)
{
    if (!split_slots(parser, entry))
        return false;
    struct span first = parser->slots[0];

    if (parser->nslots == 3 && span_is(parser->slots[1], "="))
        return add_respelling(parser);
    for (size_t i = 0; i < parser->nslots; i++)
        if (span_is(parser->slots[i], "="))
            return refuse(parser, "\"=\" needs one word on each side, as in \"xq = porque\"");
    if (is_optional(first))
        return refuse(parser, "the first word cannot be optional; write two entries");
    if (parser->nslots == 1)
        return add_slot(parser, ROOT, first, 1);
    /* A node for each first word, so that a word in a post opens few paths. */
    while (first.len > 0)
        if (!add_slot(parser, ROOT, span_cut(&first, '|'), 1))
            return false;
    return true;
}

static bool parse_line(struct parser *parser, struct span line)
{
    struct word_list *list = &parser->lexicon->lists[parser->list];

    if (line.len > LONGEST_LINE)
        return refuse(parser, "a line of over %d bytes; write one entry a line", LONGEST_LINE);
    if (utf8_valid_prefix(line) < line.len || memchr(line.data, '\0', line.len) != NULL)
        return refuse(parser, "invalid UTF-8; save the list as UTF-8");
    line = span_trim(line);
    if (!span_starts(line, "#"))
        return line.len == 0 || parse_entry(parser, line);
    if (parser->line == 1)
        list->definition = string_from(span_trim(span_after(line, 1)));
    return true;
}

bool lexicon_parse_line(struct lexicon *lexicon, uint32_t list, size_t number, struct span line,
                        struct error *err)
{
    struct parser parser = {.lexicon = lexicon, .list = list, .line = number, .err = err};
    bool ok = parse_line(&parser, line);

    tokens_free(&parser.tokens);
    return ok;
}

bool lexicon_parse(struct lexicon *lexicon, uint32_t list, struct span text, struct error *err)
{
    struct parser parser = {.lexicon = lexicon, .list = list, .line = 1, .err = err};
    bool ok = true;

    text = without_byte_order_mark(text);
    for (char line_end = line_end_of(text); ok && text.len > 0; parser.line++)
        ok = parse_line(&parser, span_cut(&text, line_end));
    tokens_free(&parser.tokens);
    return ok;
}
