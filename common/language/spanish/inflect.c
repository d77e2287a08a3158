/* Endings are matched without accents, since that is how people type them. */
#include "common/language/spanish/inflect.h"

#include "common/base/utf8.h"
#include "common/language/spanish/sound.h"

enum { AR, ER, IR, NCONJUGATIONS };

static const char *const INFINITIVE_ENDINGS[NCONJUGATIONS] = {"ar", "er", "ir"};

/* Endings from "yo" to "ellos"; for participles, masculine and feminine by number. */
static const struct paradigm {
    enum tense tense;
    unsigned conjugations;
    const char *endings[6];
} PARADIGMS[] = {
    {PARTICIPLE, 1 << AR, {"ado", "ada", NULL, "ados", "adas"}},
    {PARTICIPLE, 1 << ER | 1 << IR, {"ido", "ida", NULL, "idos", "idas"}},
    {INFINITIVE, 1 << AR, {"ar"}},
    {INFINITIVE, 1 << ER, {"er"}},
    {INFINITIVE, 1 << IR, {"ir"}},
    {GERUND, 1 << AR, {"ando"}},
    {GERUND, 1 << ER | 1 << IR, {"iendo"}},
    {PRESENT, 1 << AR, {"o", "as", "a", "amos", "ais", "an"}},
    {PRESENT, 1 << ER, {"o", "es", "e", "emos", "eis", "en"}},
    {PRESENT, 1 << IR, {"o", "es", "e", "imos", "is", "en"}},
    {PRETERITE, 1 << AR, {"é", "aste", "ó", NULL, "asteis", "aron"}},
    {PRETERITE, 1 << ER | 1 << IR, {"i", "iste", "io", "imos", "isteis", "ieron"}},
    {IMPERFECT, 1 << AR, {"aba", "abas", "aba", "abamos", "abais", "aban"}},
    {IMPERFECT, 1 << ER | 1 << IR, {"ia", "ias", "ia", "iamos", "iais", "ian"}},
    {FUTURE, 1 << AR, {"are", "arás", "ará", "aremos", "areis", "arán"}},
    {FUTURE, 1 << ER, {"ere", "eras", "era", "eremos", "ereis", "eran"}},
    {FUTURE, 1 << IR, {"ire", "iras", "ira", "iremos", "ireis", "iran"}},
    {CONDITIONAL, 1 << AR, {"aria", "arias", "aria", "ariamos", "ariais", "arian"}},
    {CONDITIONAL, 1 << ER, {"eria", "erias", "eria", "eriamos", "eriais", "erian"}},
    {CONDITIONAL, 1 << IR, {"iria", "irias", "iria", "iriamos", "iriais", "irian"}},
    {PRESENT_SUBJUNCTIVE, 1 << AR, {"e", "es", "e", "emos", "eis", "en"}},
    {PRESENT_SUBJUNCTIVE, 1 << ER | 1 << IR, {"a", "as", "a", "amos", "ais", "an"}},
    {PAST_SUBJUNCTIVE, 1 << AR, {"ara", "aras", "ara", "aramos", "arais", "aran"}},
    {PAST_SUBJUNCTIVE, 1 << AR, {"ase", "ases", "ase", "asemos", "aseis", "asen"}},
    {PAST_SUBJUNCTIVE, 1 << ER | 1 << IR, {"iera", "ieras", "iera", "ieramos", "ierais", "ieran"}},
    {PAST_SUBJUNCTIVE, 1 << ER | 1 << IR, {"iese", "ieses", "iese", "iesemos", "ieseis", "iesen"}},
    {IMPERATIVE, 1 << AR, {NULL, "a", "e", "emos", "ad", "en"}},
    {IMPERATIVE, 1 << ER | 1 << IR, {NULL, "e", "a", "amos", "ed", "an"}},
};

static const struct {
    char text[4];
    unsigned person;
} CLITICS[] = {{"me", 1}, {"nos", 1}, {"te", 2},  {"se", 3},  {"lo", 3}, {"la", 3},
               {"le", 3}, {"los", 3}, {"las", 3}, {"les", 3}, {"os", 2}};

/* Each is followed by a vowel for gender, and perhaps a plural s. */
static const struct {
    const char *suffix;
    enum degree degree;
} DEGREES[] = {{"it", DIMINUTIVE},     {"cit", DIMINUTIVE},  {"ecit", DIMINUTIVE},
               {"ill", DIMINUTIVE},    {"cill", DIMINUTIVE}, {"isim", SUPERLATIVE},
               {"cisim", SUPERLATIVE}, {"ot", AUGMENTATIVE}, {"zot", AUGMENTATIVE},
               {"az", AUGMENTATIVE}};

enum { SHORTEST_STEM = 3, LONGEST_ENDING = 7 };

static struct span without_last(struct span word, size_t count)
{
    return (struct span){word.data, word.len - count};
}

static struct morphology verb_morphology(enum tense tense, size_t cell)
{
    struct morphology morphology = {.class = CLASS_VERB, .tense = tense, .rare = true};

    if (tense != INFINITIVE && tense != GERUND)
        morphology.number = cell < 3 ? SINGULAR : PLURAL;
    if (tense == PARTICIPLE)
        morphology.gender = cell % 3 == 0 ? MASCULINE : FEMININE;
    if (tense >= PRESENT)
        morphology.person = cell % 3 + 1;
    return morphology;
}

/* Adds the form once for each cell of a conjugation that has this ending. The few endings written
 * with an accent need it, because without it they are another tense. */
static bool add_cells(struct span form, size_t ending_letters, struct span infinitive,
                      struct analyses *out)
{
    unsigned conjugation = span_ends(infinitive, "ar") ? AR : span_ends(infinitive, "er") ? ER : IR;
    size_t first = out->count, start = form.len;

    while (ending_letters > 0 && start > 0)
        ending_letters -= (form.data[--start] & 0xC0) != 0x80;
    struct span ending = span_after(form, start);
    struct spelling plain = unaccented(ending);

    for (int accented = plain.len < ending.len; accented >= 0 && out->count == first; accented--) {
        struct span wanted = accented ? ending : spelling_span(&plain);

        for (const struct paradigm *p = PARADIGMS; p < PARADIGMS + COUNT_OF(PARADIGMS); p++)
            for (size_t cell = 0; cell < 6 && (p->conjugations >> conjugation & 1) != 0; cell++)
                if (p->endings[cell] != NULL && p->endings[cell][0] == wanted.data[0]
                    && span_is(wanted, p->endings[cell]))
                    analyses_add(out, form, infinitive, verb_morphology(p->tense, cell));
    }
    return out->count > first;
}

void conjugate_as(struct span form, struct span infinitive, struct analyses *out)
{
    /* The longest ending wins, unless it eats into the stem: "prepara" is no subjunctive. */
    for (size_t letters = LONGEST_ENDING; letters > 0; letters--)
        if (utf8_length(form) + 3 >= utf8_length(infinitive) + letters && letters < form.len
            && add_cells(form, letters, infinitive, out))
            return;
    analyses_add(out, form, infinitive, (struct morphology){.class = CLASS_VERB, .rare = true});
}

/* Undoes the respelling that keeps a consonant's sound before e and i: "chingu-e", "loqu-ito". */
static struct spelling hard_stem(struct span stem)
{
    if (span_ends(stem, "gu"))
        return spelling_reended(stem, 2, "g");
    if (span_ends(stem, "qu"))
        return spelling_reended(stem, 2, "c");
    if (span_ends(stem, "c"))
        return spelling_reended(stem, 1, "z");
    return spelling_from(stem);
}

static const struct analysis *find_infinitive(struct span stem, unsigned conjugation,
                                              const struct word_finder *known,
                                              struct analyses *found)
{
    struct spelling infinitive = spelling_reended(stem, 0, INFINITIVE_ENDINGS[conjugation]);

    known->find(known->context, spelling_span(&infinitive), found);
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i].morphology.tense == INFINITIVE)
            return &found->items[i];
    return NULL;
}

/* The dictionary has every form of its own verbs, so this is for slang, which is all in -ar. */
static void analyse_bare_verb(struct span word, const struct word_finder *known,
                              struct analyses *out)
{
    struct spelling plain = unaccented(word);

    for (size_t cut = 1; cut <= LONGEST_ENDING && cut + SHORTEST_STEM <= plain.len; cut++) {
        struct span stem = {plain.text, plain.len - cut};
        char vowel = plain.text[stem.len];

        if (vowel != 'a' && vowel != 'e' && vowel != 'o')
            continue;
        struct spelling infinitive = vowel == 'e' ? hard_stem(stem) : spelling_from(stem);

        spelling_append(&infinitive, SPAN("ar"));
        if (known->is_listed(known->context, spelling_span(&infinitive))
            && add_cells(word, cut, spelling_span(&infinitive), out))
            return;
    }
}

static bool takes_clitics(struct morphology verb)
{
    return verb.tense == INFINITIVE || verb.tense == GERUND || verb.tense == IMPERATIVE;
}

/* `rest` is the word, unaccented, with `removed` pronouns already taken off its end. */
static void analyse_with_clitics(struct span word, struct span rest, unsigned removed,
                                 const struct word_finder *known, struct analyses *out)
{
    size_t first = out->count;
    struct analyses hosts;

    for (size_t c = 0; c < COUNT_OF(CLITICS) && out->count == first; c++) {
        size_t len = CLITICS[c].text[2] == '\0' ? 2 : 3;

        if (rest.len < len + 2 || *(span_end(rest) - len) != CLITICS[c].text[0]
            || !span_ends(rest, CLITICS[c].text))
            continue;
        struct span bare = without_last(rest, len);
        /* "Dejemos" loses its s in "dejémonos". */
        struct spelling host = spelling_reended(bare, 0, span_ends(rest, "monos") ? "s" : "");

        known->find(known->context, spelling_span(&host), &hosts);
        if (hosts.count == 0 || hosts.items[0].morphology.rare)
            analyse_bare_verb(spelling_span(&host), known, &hosts);
        for (size_t i = 0; i < hosts.count && out->count == first; i++) {
            struct morphology morphology = hosts.items[i].morphology;

            /* The table itself has a few verbs with a pronoun, such as "dime". */
            if (morphology.clitics == 0)
                morphology.clitic_person = CLITICS[c].person;
            morphology.clitics = removed + 1 + (morphology.clitics > 0 && removed < 2);
            if (takes_clitics(morphology))
                analyses_add(out, word, spelling_span(&hosts.items[i].lemma), morphology);
        }
        if (out->count == first && removed < 2)
            analyse_with_clitics(word, bare, removed + 1, known, out);
    }
}

void analyse_as_verb(struct span word, const struct word_finder *known, struct analyses *out)
{
    struct spelling plain = unaccented(word);
    size_t first = out->count;

    analyse_with_clitics(word, spelling_span(&plain), 0, known, out);
    if (out->count == first)
        analyse_bare_verb(word, known, out);
}

void analyse_as_vos(struct span word, const struct word_finder *known, struct analyses *out)
{
    static const char *const endings[NCONJUGATIONS] = {"ás", "és", "ís"};
    struct morphology morphology = verb_morphology(PRESENT, 1);
    struct analyses found;

    morphology.vos = true;
    for (unsigned c = 0; c < NCONJUGATIONS; c++) {
        if (!span_ends(word, endings[c]))
            continue;
        const struct analysis *verb =
            find_infinitive(without_last(word, strlen(endings[c])), c, known, &found);

        if (verb != NULL)
            analyses_add(out, word, spelling_span(&verb->lemma), morphology);
    }
}

struct morphology guess_from_ending(struct span form, struct span lemma)
{
    static const char *const feminine[] = {"a", "as", "ión", "iones", "dad", "dades", "ez", "eces"};
    static const char *const adjectival[] = {"oso", "ble",  "ivo", "ico",
                                             "al",  "ense", "udo", "ante"};
    struct morphology guess = {.class = CLASS_NOUN, .gender = MASCULINE, .rare = true};

    if (span_ends(form, "mente") && form.len > 7)
        return (struct morphology){.class = CLASS_ADV, .rare = true};
    /* New verbs end in -ar; new words in -er are English nouns. */
    if (span_ends(form, "ar") && form.len >= SHORTEST_STEM + 2)
        return verb_morphology(INFINITIVE, 0);
    guess.number = span_ends(form, "s") ? PLURAL : SINGULAR;
    for (size_t i = 0; i < COUNT_OF(feminine); i++)
        if (span_ends(form, feminine[i]))
            guess.gender = FEMININE;
    for (size_t i = 0; i < COUNT_OF(adjectival); i++)
        if (span_ends(lemma, adjectival[i]))
            guess.class = CLASS_ADJ;
    return guess;
}

/* Adds the word as a form of stem + ending, if that is a known noun, adjective or adverb.
 * With `regendered`, the dictionary's own nouns are no base: "hueva" is not a female "huevo". */
static bool derive(struct span word, struct span stem, const char *ending, enum degree degree,
                   bool regendered, const struct word_finder *known, struct analyses *out)
{
    struct spelling base = spelling_reended(stem, 0, ending);
    struct morphology ending_says = guess_from_ending(word, word);
    size_t first = out->count;
    struct analyses found;

    if (base.len < SHORTEST_STEM)
        return false;
    known->find(known->context, spelling_span(&base), &found);
    for (size_t i = 0; i < found.count; i++) {
        struct morphology morphology = found.items[i].morphology;
        unsigned classes = CLASS(NOUN) | CLASS(ADJ) | (degree != PLAIN ? CLASS(ADV) : 0);

        /* A degree is taken only of words in use: "lechita" is not from "lecha". */
        bool obscure = degree != PLAIN && morphology.rare
            && !known->is_listed(known->context, spelling_span(&found.items[i].lemma));

        if (!has_class(morphology, classes) || morphology.number == PLURAL || obscure
            || (regendered && morphology.class == CLASS_NOUN && !morphology.rare))
            continue;
        if (morphology.class != CLASS_ADV)
            morphology.number = ending_says.number;
        if (regendered)
            morphology.gender = FEMININE;
        morphology.degree = degree;
        analyses_add(out, word, spelling_span(&found.items[i].lemma), morphology);
    }
    return out->count > first;
}

/* Tries the endings that the suffix may have replaced. One in c is added to the whole word:
 * "solecito" is from "sol", not "solo". */
static bool derive_from_stem(struct span word, struct span stem, size_t suffix, bool feminine,
                             const struct word_finder *known, struct analyses *out)
{
    enum degree degree = DEGREES[suffix].degree;
    bool softens = DEGREES[suffix].suffix[0] == 'i';
    struct spelling respelt = softens ? hard_stem(stem) : spelling_from(stem);
    struct span hard = spelling_span(&respelt);

    return (strchr(DEGREES[suffix].suffix, 'c') != NULL
            && derive(word, stem, "", degree, false, known, out))
        || derive(word, hard, feminine ? "a" : "o", degree, false, known, out)
        || (feminine && derive(word, hard, "o", degree, true, known, out))
        || derive(word, stem, "", degree, false, known, out)
        || derive(word, stem, "e", degree, false, known, out)
        || (!feminine && degree == AUGMENTATIVE
            && derive(word, stem, "a", degree, false, known, out));
}

static void derive_by_degree(struct span word, struct span singular,
                             const struct word_finder *known, struct analyses *out)
{
    bool feminine = span_ends(singular, "a");
    struct span suffixed = without_last(singular, 1);
    size_t first = out->count;

    if (!feminine && !span_ends(singular, "o") && !span_ends(singular, "ote"))
        return;
    for (size_t i = 0; i < COUNT_OF(DEGREES) && out->count == first; i++) {
        size_t len = strlen(DEGREES[i].suffix);

        if (span_ends(suffixed, DEGREES[i].suffix) && suffixed.len >= len + 2)
            derive_from_stem(word, without_last(suffixed, len), i, feminine, known, out);
    }
}

void analyse_as_nominal(struct span word, const struct word_finder *known, struct analyses *out)
{
    struct spelling unmarked = unaccented(word);
    struct span plain = spelling_span(&unmarked);
    struct span singular = without_last(plain, span_ends(plain, "s"));
    bool plural = singular.len < plain.len;

    if (singular.len < SHORTEST_STEM)
        return;
    if (span_ends(singular, "a")) {
        struct span stem = without_last(singular, 1);

        if (derive(word, stem, "o", PLAIN, true, known, out)
            || ((span_ends(stem, "on") || span_ends(stem, "or") || span_ends(stem, "in"))
                && derive(word, stem, "", PLAIN, true, known, out)))
            return;
    }
    if (plural && derive(word, singular, "", PLAIN, false, known, out))
        return;
    if (span_ends(plain, "es")
        && (derive(word, without_last(plain, 2), "", PLAIN, false, known, out)
            || (span_ends(plain, "ces")
                && derive(word, without_last(plain, 3), "z", PLAIN, false, known, out))))
        return;
    derive_by_degree(word, singular, known, out);
}
