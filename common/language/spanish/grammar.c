#include "common/language/spanish/grammar.h"

const struct short_name CLASS_NAMES[NCLASSES] = {
    SHORT_NAME("NOUN"),    SHORT_NAME("PROPN"), SHORT_NAME("VERB"),  SHORT_NAME("AUX"),
    SHORT_NAME("ADJ"),     SHORT_NAME("ADV"),   SHORT_NAME("DET"),   SHORT_NAME("PRON"),
    SHORT_NAME("ADP"),     SHORT_NAME("CCONJ"), SHORT_NAME("SCONJ"), SHORT_NAME("INTJ"),
    SHORT_NAME("NUM"),     SHORT_NAME("PUNCT"), SHORT_NAME("SYM"),   SHORT_NAME("EMOJI"),
    SHORT_NAME("MENTION"), SHORT_NAME("LINK"),  SHORT_NAME("X")};

const char *const GENDER_NAMES[] = {"", "masculine", "feminine", "neuter", "common"};
const char *const NUMBER_NAMES[] = {"", "singular", "plural"};
const char *const DEGREE_NAMES[] = {"", "diminutive", "augmentative", "superlative"};

const char *const TENSE_NAMES[NTENSES] = {"",          "",          "",       "", "present",
                                          "preterite", "imperfect", "future", "", "present",
                                          "past",      "",          "future"};

const char *const MOOD_NAMES[NTENSES] = {
    "",           "participle", "infinitive",  "gerund",      "indicative",  "indicative",
    "indicative", "indicative", "conditional", "subjunctive", "subjunctive", "imperative",
    "subjunctive"};

void analyses_add(struct analyses *analyses, struct span form, struct span lemma,
                  struct morphology morphology)
{
    if (analyses->count < MAX_ANALYSES)
        analyses->items[analyses->count++] =
            (struct analysis){spelling_from(form), spelling_from(lemma), morphology};
}
