#include "common/language/features/profile.h"

#include "common/base/utf8.h"

static const struct {
    enum feature feature;
    const char *marks;
} MARKS[] = {
    {F_FULL_STOP, "."},
    {F_COMMA, ","},
    {F_COLON, ":"},
    {F_SEMICOLON, ";"},
    {F_OPENING_QUESTION, "¿"},
    {F_OPENING_EXCLAMATION, "¡"},
    {F_QUESTION, "?"},
    {F_EXCLAMATION, "!"},
    {F_HYPHEN, "-–—"},
    {F_UNDERSCORE, "_"},
    {F_SLASH, "/"},
    {F_ASTERISK, "*"},
    {F_OPENING_BRACKET, "([{"},
    {F_CLOSING_BRACKET, ")]}"},
    {F_OPENING_QUOTE, "“«‘"},
    {F_CLOSING_QUOTE, "”»"},
    {F_STRAIGHT_QUOTE, "\""},
    {F_APOSTROPHE, "'’´`"},
    {F_CURRENCY, "$€£¥¢"},
    {F_PER_CENT, "%"},
    {F_MATHEMATICAL, "+=<>×÷±~"},
    {F_AMPERSAND, "&"},
    {F_AT, "@"},
    {F_HASH, "#"},
    {F_BACKSLASH, "\\"},
    {F_BAR, "|"},
    {F_CARET, "^"},
    {F_BULLET, "•·●▪"},
    {F_DEGREE, "°"},
    {F_TRADE_MARK, "©®™"},
};

static void feature_set_add(struct feature_set *set, size_t feature)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i] == feature)
            return;
    if (set->count < COUNT_OF(set->items))
        set->items[set->count++] = feature;
}

static enum feature mark_feature(const struct word *word)
{
    struct span mark = word_spelling(word);

    if (word->kind < TOKEN_PUNCTUATION)
        return NCODED_FEATURES;
    mark.len = utf8_decode(mark.data, span_end(mark)).len;
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (memmem(MARKS[i].marks, strlen(MARKS[i].marks), mark.data, mark.len) != NULL)
            return MARKS[i].feature;
    return NCODED_FEATURES;
}

/* The search for the lists that hold a reading as an entry of one word. */
struct search {
    const struct lexicon *lexicon;
    unsigned classes;
    struct feature_set lists;
    uint64_t traits;
    enum rule rule;
};

/* Accepts NO_LIST. */
static void add_list(struct search *search, uint32_t list)
{
    const struct word_list *lists = search->lexicon->lists;

    if (list == NO_LIST)
        return;
    search->traits |= lists[list].traits;
    search->rule = lists[list].rule > search->rule ? lists[list].rule : search->rule;
    for (; list != NO_LIST && lists[list].is_counted; list = lists[list].parent)
        feature_set_add(&search->lists, list);
}

static void find_lists_of_symbol(struct search *search, uint32_t symbol, bool is_form)
{
    const struct lexicon *lexicon = search->lexicon;

    if (symbol == NO_SYMBOL)
        return;
    FOR_EACH_EDGE (edge, lexicon, ROOT, symbol)
        if (edge->ends_entry && edge_admits(edge, search->classes, is_form))
            add_list(search, edge->to);
}

/* How a word takes part in phrases. */
struct hooks {
    uint32_t symbols[6], openings[16];
    size_t nsymbols, nforms, nopenings;
};

static void add_symbol(struct hooks *hooks, uint32_t symbol)
{
    for (size_t i = 0; i < hooks->nsymbols; i++)
        if (hooks->symbols[i] == symbol)
            return;
    if (symbol != NO_SYMBOL && hooks->nsymbols < COUNT_OF(hooks->symbols))
        hooks->symbols[hooks->nsymbols++] = symbol;
}

static void find_lists_of_text(struct search *search, struct hooks *hooks, struct span text,
                               bool is_form)
{
    uint32_t symbol = lexicon_symbol(search->lexicon, text), patterns[16];
    size_t npatterns = lexicon_affixes(search->lexicon, text, patterns, COUNT_OF(patterns));

    add_symbol(hooks, symbol);
    find_lists_of_symbol(search, symbol, is_form);
    for (size_t i = 0; i < npatterns; i++)
        find_lists_of_symbol(search, patterns[i], is_form);
}

static void find_lists(struct search *search, struct hooks *hooks, const struct word *word,
                       const struct reading *reading)
{
    struct span form = reading_form(word, reading), lemma = reading_lemma(word, reading);
    struct spelling singular = singular_of(form, reading->morphology);

    find_lists_of_text(search, hooks, form, true);
    hooks->nforms = hooks->nsymbols;
    if (!span_equal(lemma, form))
        find_lists_of_text(search, hooks, lemma, false);
    if (singular.len < form.len && !span_equal(spelling_span(&singular), lemma))
        find_lists_of_text(search, hooks, spelling_span(&singular), false);
    /* "Zorrita" has the lemma "zorro", and belongs wherever "zorra" does. */
    if (reading->morphology.degree != PLAIN && reading->morphology.gender == FEMININE
        && span_ends(lemma, "o")) {
        struct spelling feminine = spelling_reended(lemma, 1, "a");

        find_lists_of_text(search, hooks, spelling_span(&feminine), false);
    }
    if ((word->quirks & QUIRK_INCLUSIVE) != 0)
        add_list(search, names_find(&search->lexicon->list_names, SPAN("topics.inclusive")));
    if ((word->quirks & QUIRK_RESPELLED) != 0)
        find_lists_of_symbol(search, lexicon_symbol(search->lexicon, word_spelling(word)), true);
}

static bool has_text(const struct reading *reading, uint8_t at, uint8_t len)
{
    return (reading->form_at == at && reading->form_len == len)
        || (reading->lemma_at == at && reading->lemma_len == len);
}

static void add_other_readings(struct hooks *hooks, const struct lexicon *lexicon,
                               const struct word *word, const struct reading *chosen)
{
    for (const struct reading *other = word->readings; other < word->readings + word->nreadings;
         other++) {
        if (!has_text(chosen, other->form_at, other->form_len))
            add_symbol(hooks, lexicon_symbol(lexicon, reading_form(word, other)));
        if (!has_text(chosen, other->lemma_at, other->lemma_len))
            add_symbol(hooks, lexicon_symbol(lexicon, reading_lemma(word, other)));
    }
}

static void find_openings(struct hooks *hooks, const struct lexicon *lexicon, unsigned classes)
{
    for (size_t i = 0; i < hooks->nsymbols; i++)
        FOR_EACH_EDGE (edge, lexicon, ROOT, hooks->symbols[i])
            if (!edge->ends_entry && edge_admits(edge, classes, i < hooks->nforms)
                && hooks->nopenings < COUNT_OF(hooks->openings))
                hooks->openings[hooks->nopenings++] = edge->to;
}

static void put_columns(struct profile *profile, const struct catalogue *catalogue,
                        const struct feature_set *coded, const struct search *search)
{
    uint16_t *columns = (uint16_t *)profile_columns(profile);
    size_t next = 0;

    for (; next < coded->count; next++)
        columns[next] = catalogue->column_of[coded->items[next]];
    for (size_t i = 0; i < search->lists.count; i++) {
        uint32_t list = search->lists.items[i];
        bool is_insult =
            (search->lexicon->lists[list].traits & (TRAIT(INSULT) | TRAIT(INSULT_IF_AIMED))) != 0;

        columns[is_insult ? (size_t)profile->ncolumns - ++profile->ninsults : next++] =
            catalogue->column_of[feature_of_list(list)];
    }
}

struct profile *profile_make(struct word_cache *cache, const struct catalogue *catalogue,
                             const struct word *word, const struct reading *reading)
{
    struct hooks hooks = {0};
    struct search search;
    struct feature_set coded;

    search.lexicon = cache->resolver.lexicon;
    search.classes = slot_classes(reading->morphology);
    search.lists.count = coded.count = 0;
    search.traits = 0;
    search.rule = RULE_NONE;
    find_lists(&search, &hooks, word, reading);
    add_other_readings(&hooks, search.lexicon, word, reading);
    find_openings(&hooks, search.lexicon, search.classes);
    add_word_features(&coded, word, reading, search.traits);

    size_t ncolumns = coded.count + search.lists.count;
    struct profile *profile =
        word_cache_allocate(cache,
                            sizeof *profile + (hooks.nsymbols + hooks.nopenings) * sizeof(uint32_t)
                                + ncolumns * sizeof(uint16_t));

    *profile = (struct profile){.traits = search.traits,
                                .ncolumns = ncolumns,
                                .rule = search.rule,
                                .mark = mark_feature(word),
                                .nsymbols = hooks.nsymbols,
                                .nforms = hooks.nforms,
                                .nopenings = hooks.nopenings};
    memcpy(profile->numbers, hooks.symbols, hooks.nsymbols * sizeof(uint32_t));
    memcpy(profile->numbers + hooks.nsymbols, hooks.openings, hooks.nopenings * sizeof(uint32_t));
    put_columns(profile, catalogue, &coded, &search);
    return profile;
}
