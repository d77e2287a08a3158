#include "common/features/profile.h"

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

void feature_set_add(struct feature_set *set, size_t feature)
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
};

static void find_lists_of_symbol(struct search *search, uint32_t symbol, bool is_form)
{
    const struct lexicon *lexicon = search->lexicon;

    if (symbol == NO_SYMBOL)
        return;
    FOR_EACH_EDGE (edge, lexicon, ROOT, symbol) {
        if (!edge->ends_entry || !edge_admits(edge, search->classes, is_form))
            continue;
        search->traits |= lexicon->lists[edge->to].traits;
        for (uint32_t list = edge->to; list != NO_LIST; list = lexicon->lists[list].parent)
            feature_set_add(&search->lists, list);
    }
}

static void find_lists_of_text(struct search *search, struct span text, bool is_form)
{
    uint32_t patterns[16];
    size_t npatterns = lexicon_affixes(search->lexicon, text, patterns, COUNT_OF(patterns));

    find_lists_of_symbol(search, lexicon_symbol(search->lexicon, text), is_form);
    for (size_t i = 0; i < npatterns; i++)
        find_lists_of_symbol(search, patterns[i], is_form);
}

static void find_lists(struct search *search, const struct word *word,
                       const struct reading *reading)
{
    struct span form = reading_form(word, reading), lemma = reading_lemma(word, reading);
    struct spelling singular = singular_of(form, reading->morphology);

    find_lists_of_text(search, form, true);
    if (!span_equal(lemma, form))
        find_lists_of_text(search, lemma, false);
    if (singular.len < form.len && !span_equal(spelling_span(&singular), lemma))
        find_lists_of_symbol(search, lexicon_symbol(search->lexicon, spelling_span(&singular)),
                             false);
    if ((word->quirks & QUIRK_RESPELLED) != 0)
        find_lists_of_symbol(search, lexicon_symbol(search->lexicon, word_spelling(word)), true);
}

static void add_symbol(struct profile *profile, const struct lexicon *lexicon, struct span text)
{
    uint32_t symbol = lexicon_symbol(lexicon, text);

    for (size_t i = 0; i < profile->nsymbols; i++)
        if (profile->symbols[i] == symbol)
            return;
    if (symbol != NO_SYMBOL && profile->nsymbols < MAX_SYMBOLS)
        profile->symbols[profile->nsymbols++] = symbol;
}

static bool same_text(const struct reading *a, uint8_t at, uint8_t len)
{
    return (a->form_at == at && a->form_len == len) || (a->lemma_at == at && a->lemma_len == len);
}

static void find_symbols(struct profile *profile, const struct lexicon *lexicon,
                         const struct word *word, const struct reading *chosen)
{
    const struct reading *end = word->readings + word->nreadings;
    struct span form = reading_form(word, chosen);
    struct spelling singular = singular_of(form, chosen->morphology);

    add_symbol(profile, lexicon, form);
    profile->nforms = profile->nsymbols;
    if (chosen->lemma_at != chosen->form_at || chosen->lemma_len != chosen->form_len)
        add_symbol(profile, lexicon, reading_lemma(word, chosen));
    if (singular.len < form.len)
        add_symbol(profile, lexicon, spelling_span(&singular));
    for (const struct reading *other = word->readings; other < end; other++) {
        if (!same_text(chosen, other->form_at, other->form_len))
            add_symbol(profile, lexicon, reading_form(word, other));
        if (!same_text(chosen, other->lemma_at, other->lemma_len))
            add_symbol(profile, lexicon, reading_lemma(word, other));
    }
}

static void find_openings(struct profile *profile, const struct lexicon *lexicon, unsigned classes)
{
    for (size_t i = 0; i < profile->nsymbols; i++)
        FOR_EACH_EDGE (edge, lexicon, ROOT, profile->symbols[i])
            if (!edge->ends_entry && edge_admits(edge, classes, i < profile->nforms)
                && profile->nopenings < MAX_OPENINGS)
                profile->openings[profile->nopenings++] = edge->to;
}

struct profile *profile_make(struct word_cache *cache, const struct catalogue *catalogue,
                             const struct word *word, const struct reading *reading)
{
    const struct lexicon *lexicon = cache->resolver.lexicon;
    struct search search;
    struct feature_set coded;

    search.lexicon = lexicon;
    search.classes = slot_classes(reading->morphology);
    search.lists.count = coded.count = 0;
    search.traits = 0;
    find_lists(&search, word, reading);
    add_word_features(&coded, word, reading, search.traits);

    size_t ncolumns = coded.count + search.lists.count, next = 0;
    struct profile *profile =
        word_cache_allocate(cache, sizeof *profile + ncolumns * sizeof *profile->columns);

    *profile =
        (struct profile){.traits = search.traits, .ncolumns = ncolumns, .mark = mark_feature(word)};
    for (; next < coded.count; next++)
        profile->columns[next] = catalogue->column_of[coded.items[next]];
    for (size_t i = 0; i < search.lists.count; i++) {
        uint32_t list = search.lists.items[i];
        bool is_insult =
            (lexicon->lists[list].traits & (TRAIT(INSULT) | TRAIT(INSULT_IF_AIMED))) != 0;

        profile->columns[is_insult ? ncolumns - ++profile->ninsults : next++] =
            catalogue->column_of[feature_of_list(list)];
    }
    find_symbols(profile, lexicon, word, reading);
    find_openings(profile, lexicon, search.classes);
    return profile;
}
