/* A file of rules: see bronca-rules(5). Each section is a word list that is no feature. */
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/lexicon/build.h"
#include "common/language/spanish/sound.h"

const char *const RULE_NAMES[NRULES] = {"",       "never",    "profanity", "insult",
                                        "sexual", "identity", "threat"};
static const char *const SPANISH_NAMES[NRULES] = {"",       "nunca",     "grosería", "insulto",
                                                  "sexual", "identidad", "amenaza"};

struct rules_reader {
    struct lexicon *lexicon;
    const struct dictionary *dictionary;
    const char *path;
    size_t line;
    uint32_t list;
    struct error *err;
    struct tokens tokens;
    struct buffer entry;
};

static struct spelling spelt(struct span word)
{
    struct spelling spelling;

    spelling_of_token(&(struct token){.text = word, .kind = TOKEN_WORD}, &spelling);
    return spelling;
}

static bool open_section(struct rules_reader *reader, struct span name)
{
    struct spelling lower = spelt(name), plain = unaccented(spelling_span(&lower));

    for (enum rule rule = RULE_NEVER; rule < NRULES; rule++) {
        if (span_is(spelling_span(&plain), RULE_NAMES[rule])
            || is_accenting_of(span_of(SPANISH_NAMES[rule]), spelling_span(&plain))) {
            char *list = string_printf("rules.%s", RULE_NAMES[rule]);

            reader->list = lexicon_add_list(reader->lexicon, span_of(list),
                                            string_from(span_of(reader->path)));
            reader->lexicon->lists[reader->list].rule = rule;
            free(list);
            return true;
        }
    }
    return error_at(
        reader->err, reader->path, reader->line,
        "unknown section [%.*s]; use insult, threat, identity, sexual, profanity or never",
        SPAN_QUOTED(name));
}

/* The word as written, or else with the accents that it lacks. NULL if it is neither. */
static const struct analysis *likeliest(const struct analyses *found, struct span word)
{
    struct spelling plain = unaccented(word);
    const struct analysis *accented = NULL;

    for (const struct analysis *each = found->items; each < found->items + found->count; each++) {
        if (span_equal(spelling_span(&each->form), word))
            return each;
        if (accented == NULL && is_accenting_of(spelling_span(&each->form), spelling_span(&plain)))
            accented = each;
    }
    return accented;
}

/* What else must be listed for the word to match in its other forms: a verb's infinitive, or a
 * plural's singular. Empty if nothing. `analysis` is NULL for an unknown word. */
static struct span base_of(struct span word, const struct analysis *analysis)
{
    struct morphology is = analysis != NULL ? analysis->morphology : (struct morphology){.rare = 1};
    bool is_plural = word.len >= 5 && span_ends(word, "s") && (is.rare || is.number == PLURAL);
    bool is_verb = !is.rare && has_class(is, VERBS) && is.tense != PARTICIPLE;

    if (analysis != NULL
        && (is_verb || (is_plural && span_ends(word, "es") && analysis->lemma.len < word.len)))
        return spelling_span(&analysis->lemma);
    return (struct span){word.data, is_plural ? word.len - 1 : 0};
}

/* A list's author writes lemmas, with their accents. A moderator writes what was posted, so
 * "gorditas" becomes "gorditas|gordita" and "camion" "camión". */
static void put_with_lemma(struct rules_reader *reader, struct span typed)
{
    struct spelling spelling = spelt(typed);
    struct analyses found;

    dictionary_find(reader->dictionary, spelling_span(&spelling), &found);
    const struct analysis *analysis = likeliest(&found, spelling_span(&spelling));
    struct span word = spelling_span(analysis != NULL ? &analysis->form : &spelling);
    struct span base = base_of(word, analysis);

    buffer_put(&reader->entry, word);
    if (base.len > 0)
        buffer_printf(&reader->entry, "|%.*s", (int)base.len, base.data);
}

/* Words, parted by any kind of space or joined by hyphens; not the syntax of the word lists. */
static bool is_plain_prose(const struct tokens *tokens)
{
    for (size_t i = 0; i < tokens->count; i++) {
        struct span text = tokens->items[i].text;
        bool is_hyphen = span_is(text, "-") && i > 0 && i + 1 < tokens->count;

        if (!is_hyphen
            && (tokens->items[i].kind != TOKEN_WORD || memchr(text.data, '*', text.len) != NULL))
            return false;
    }
    return true;
}

static bool put_slots(struct rules_reader *reader, struct span part)
{
    const struct tokens *tokens = &reader->tokens;

    tokenize(part, &reader->tokens);
    /* The rule would be well formed, and never match: "- tonto". */
    if (tokens->count == 1 && tokens->items[0].kind == TOKEN_PUNCTUATION)
        return error_at(reader->err, reader->path, reader->line,
                        "\"%.*s\" is no word; write a phrase without bullets or punctuation",
                        SPAN_QUOTED(part));
    if (!is_plain_prose(tokens)) {
        buffer_printf(&reader->entry, "%.*s ", (int)part.len, part.data);
        return true;
    }
    for (size_t i = 0; i < tokens->count; i++) {
        put_with_lemma(reader, tokens->items[i].text);
        buffer_putc(&reader->entry, ' ');
    }
    return true;
}

static bool add_phrase(struct rules_reader *reader, struct span phrase)
{
    reader->entry.len = 0;
    while (phrase.len > 0)
        if (!put_slots(reader, span_cut(&phrase, ' ')))
            return false;
    return lexicon_parse_line(reader->lexicon, reader->list, reader->line,
                              buffer_span(&reader->entry), reader->err);
}

static bool read_line(struct rules_reader *reader, struct span line)
{
    if (utf8_valid_prefix(line) < line.len || memchr(line.data, '\0', line.len) != NULL)
        return error_at(reader->err, reader->path, reader->line,
                        "invalid UTF-8; save the rules as UTF-8");
    if (line.len > 1 && line.data[0] == '#' && line.data[1] != '#' && !is_ascii_space(line.data[1]))
        return error_at(
            reader->err, reader->path, reader->line,
            "write a hashtag's words without the #, or put a space after the # of a comment");
    if (line.len == 0 || line.data[0] == '#')
        return true;
    if (line.len > 1 && span_starts(line, "[") && span_ends(line, "]"))
        return open_section(reader, span_trim((struct span){line.data + 1, line.len - 2}));
    if (reader->list == NO_LIST)
        return error_at(
            reader->err, reader->path, reader->line,
            "a phrase before any section; put a line such as [insult] or [never] above it");
    return add_phrase(reader, line);
}

bool lexicon_parse_rules(struct lexicon *lexicon, const struct rules_file *rules, struct span text,
                         struct error *err)
{
    struct rules_reader reader = {.lexicon = lexicon,
                                  .dictionary = rules->dictionary,
                                  .path = rules->path,
                                  .line = 1,
                                  .list = NO_LIST,
                                  .err = err};
    bool ok = true;

    text = without_byte_order_mark(text);
    for (char line_end = line_end_of(text); ok && text.len > 0; reader.line++)
        ok = read_line(&reader, span_trim(span_cut(&text, line_end)));
    tokens_free(&reader.tokens);
    buffer_free(&reader.entry);
    lexicon->has_rules = true;
    return ok;
}
