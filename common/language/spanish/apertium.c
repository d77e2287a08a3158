/* Apertium's tags, in our terms. */
#include "common/language/spanish/compile.h"

/* Each tag sets the fields that are not zero here; the first tag alone gives the class. */
static const struct {
    const char *name;
    struct morphology meaning;
} TAGS[] = {
    {"n", {.class = CLASS_NOUN}},
    {"np", {.class = CLASS_PROPN}},
    {"vblex", {.class = CLASS_VERB}},
    {"vbmod", {.class = CLASS_VERB}},
    {"vbser", {.class = CLASS_AUX}},
    {"vbhaver", {.class = CLASS_AUX}},
    {"adj", {.class = CLASS_ADJ}},
    {"adv", {.class = CLASS_ADV}},
    {"preadv", {.class = CLASS_ADV}},
    {"det", {.class = CLASS_DET}},
    {"predet", {.class = CLASS_DET}},
    {"prn", {.class = CLASS_PRON}},
    {"rel", {.class = CLASS_PRON}},
    {"pr", {.class = CLASS_ADP}},
    {"cnjcoo", {.class = CLASS_CCONJ}},
    {"cnjsub", {.class = CLASS_SCONJ}},
    {"cnjadv", {.class = CLASS_SCONJ}},
    {"ij", {.class = CLASS_INTJ}},
    {"num", {.class = CLASS_NUM}},
    {"m", {.gender = MASCULINE}},
    {"f", {.gender = FEMININE}},
    {"nt", {.gender = NEUTER}},
    {"mf", {.gender = COMMON_GENDER}},
    {"sg", {.number = SINGULAR}},
    {"pl", {.number = PLURAL}},
    {"p1", {.person = 1}},
    {"p2", {.person = 2}},
    {"p3", {.person = 3}},
    {"sup", {.degree = SUPERLATIVE}},
    {"inf", {.tense = INFINITIVE}},
    {"ger", {.tense = GERUND}},
    {"pp", {.tense = PARTICIPLE}},
    {"pri", {.tense = PRESENT}},
    {"ifi", {.tense = PRETERITE}},
    {"pii", {.tense = IMPERFECT}},
    {"fti", {.tense = FUTURE}},
    {"cni", {.tense = CONDITIONAL}},
    {"prs", {.tense = PRESENT_SUBJUNCTIVE}},
    {"pis", {.tense = PAST_SUBJUNCTIVE}},
    {"fts", {.tense = FUTURE_SUBJUNCTIVE}},
    {"imp", {.tense = IMPERATIVE}},
    /* Ours, for lexicons/extra.forms. */
    {"dim", {.degree = DIMINUTIVE}},
    {"vos", {.vos = true}},
    {"enc1", {.clitics = 1, .clitic_person = 1}},
    {"enc2", {.clitics = 1, .clitic_person = 2}},
    {"enc3", {.clitics = 1, .clitic_person = 3}},
};

static struct morphology parse_tags(struct span tags)
{
    struct morphology morphology;
    uint32_t bits = 0;

    for (bool first = true; tags.len > 0; first = false) {
        struct span tag = span_cut(&tags, '>');

        tag = span_after(tag, span_starts(tag, "<"));
        for (size_t i = 0; i < COUNT_OF(TAGS); i++)
            if (span_is(tag, TAGS[i].name) && (first || TAGS[i].meaning.class == 0))
                bits |= load_u32(&TAGS[i].meaning);
    }
    memcpy(&morphology, &bits, sizeof morphology);
    return morphology;
}

/* Apertium does not say whose a possessive is. */
static unsigned owner_of(struct span lemma)
{
    return span_is(lemma, "mío") || span_is(lemma, "nuestro") ? 1 : span_is(lemma, "suyo") ? 3 : 2;
}

static struct spelling lower_case(struct span word)
{
    struct spelling lower;

    spelling_of_token(&(struct token){.text = word, .kind = TOKEN_WORD}, &lower);
    return lower;
}

static bool contains(struct span text, const char *part)
{
    return memmem(text.data, text.len, part, strlen(part)) != NULL;
}

void collect_apertium(struct form_collection *collection, struct span lines)
{
    while (lines.len > 0) {
        struct span form = span_cut(&lines, '\n');
        struct span tags = span_cut(&form, ':');
        struct span lemma = span_cut(&tags, '<');

        if (tags.len == 0 || form.len == 0 || contains(form, " ") || span_starts(lemma, "#"))
            continue;
        struct morphology morphology = parse_tags(tags);
        struct spelling lower_form = lower_case(form), lower_lemma = lower_case(lemma);

        /* In lower case, Roman numerals would pass for "mi", "vi" and "di". */
        if (form.data[0] <= 'Z' && morphology.class == CLASS_NUM)
            continue;
        if (contains(tags, "<acr>"))
            morphology = (struct morphology){.class = CLASS_PROPN};
        if (span_starts(tags, "rel><adv>"))
            morphology.class = CLASS_SCONJ;
        if (span_is(lemma, "haber") && morphology.class == CLASS_VERB)
            morphology.class = CLASS_AUX;
        if (contains(tags, "<pos>"))
            morphology.person = owner_of(lemma);
        if (morphology.class == CLASS_ADJ
            && (contains(tags, "<ind>") || contains(tags, "<itg>") || contains(tags, "<pos>")))
            morphology.class = CLASS_DET;
        collect_form(collection, spelling_span(&lower_form), spelling_span(&lower_lemma),
                     morphology);
    }
}
