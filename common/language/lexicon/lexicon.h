/* The word lists, all in one trie, so that the time to match a text does not depend on their
 * size. bronca-lexicon(5) gives the format of the files.
 *
 * Every word that an entry mentions is a numbered symbol. An edge leads from a node, by a
 * symbol, either to another node or to the list in which an entry has just ended. */
#ifndef COMMON_LANGUAGE_LEXICON_LEXICON_H
#define COMMON_LANGUAGE_LEXICON_LEXICON_H

#include "common/base/error.h"
#include "common/base/names.h"
#include "common/language/lexicon/traits.h"
#include "common/language/spanish/dictionary.h"

#define NO_SYMBOL NAME_MISSING
#define NO_LIST NAME_MISSING

enum {
    ROOT = 0,     /* the node where entries start */
    ANY_WORD = 0, /* the symbol of slots such as <noun> */
    MAX_LISTS = 10000,
    MAX_SLOTS = 10,
    AFFIX_BUCKETS = 1024,
    SIEVE_BITS = 1 << 18,
};

/* Slots may ask for these beside the word classes. */
enum { SLOT_PARTICIPLE = NCLASSES, SLOT_INFINITIVE, SLOT_GERUND };

extern const char *const CATEGORIES[8];

/* What a user's rule says of a phrase: that it never counts, or what it always is, mildest first.
 */
enum rule {
    RULE_NONE,
    RULE_NEVER,
    RULE_PROFANITY,
    RULE_INSULT,
    RULE_SEXUAL,
    RULE_IDENTITY,
    RULE_THREAT,
    NRULES
};

extern const char *const RULE_NAMES[NRULES];

struct rules_file {
    const char *path; /* NULL if there are no rules */
    const struct dictionary *dictionary;
};

struct word_list {
    char *path;
    char *definition;
    uint32_t parent; /* the nearest list that its name extends, or NO_LIST */
    uint64_t traits;
    enum rule rule;
    bool is_counted; /* it is a feature, and not only there for the code to consult */
};

struct symbol {
    uint32_t respelling; /* the symbol that it is read as, or NO_SYMBOL */
    uint32_t rudeness;   /* RUDE_ENTRY for each rude list that holds it; 1 if only their phrases */
    bool is_lemma;       /* some entry stands for its inflections too */
    bool is_guarded;     /* not rude, but seen through disguises as if it were */
};

enum { RUDE_ENTRY = 2 };

struct edge {
    uint32_t from, symbol;
    uint32_t to;           /* a list if ends_entry, else a node */
    unsigned classes : 30; /* the word must have one of these */
    unsigned exact : 1;    /* the form itself, not its lemma */
    unsigned ends_entry : 1;
};

/* Two bits for each member of a set, by its hash. Most lookups fail, and this says so without
 * leaving the processor's cache. */
struct sieve {
    uint64_t bits[SIEVE_BITS / 64];
};

static inline uint64_t sieve_bits(uint64_t hash)
{
    return (uint64_t)1 << (hash & 63) | (uint64_t)1 << (hash >> 6 & 63);
}

static inline size_t sieve_word(uint64_t hash)
{
    return (hash >> 12) % (SIEVE_BITS / 64);
}

static inline void sieve_add(struct sieve *sieve, uint64_t hash)
{
    sieve->bits[sieve_word(hash)] |= sieve_bits(hash);
}

static inline bool sieve_passes(const struct sieve *sieve, uint64_t hash)
{
    return (sieve_bits(hash) & ~sieve->bits[sieve_word(hash)]) == 0;
}

struct lexicon {
    struct names list_names; /* "feelings.insult.looks" */
    struct word_list *lists;
    size_t lists_capacity;
    bool has_rules;

    struct names words; /* affix patterns too, with their star */
    struct symbol *symbols;
    size_t symbols_capacity;
    struct names plain_words; /* the accented words, unaccented... */
    uint32_t *accented;       /* ...and their symbols */
    size_t accented_capacity;

    struct names nodes; /* by the node before and the slot between */
    struct buffer node_key;
    struct edge *edges; /* by bucket */
    size_t nedges, edges_capacity;
    uint32_t *buckets; /* where each bucket's edges start */
    size_t nbuckets;
    struct sieve inner_edges, known_words;

    /* By a hash of a word's first or last two bytes, the lengths of the patterns to try. */
    uint64_t prefix_lengths[AFFIX_BUCKETS], suffix_lengths[AFFIX_BUCKETS];
};

/* Reads the lists in each directory; a later list replaces an earlier one of the same name.
 * Returns NULL if one is unreadable or malformed. */
struct lexicon *lexicon_load(const char *const *directories, size_t ndirectories,
                             struct rules_file rules, struct error *err);

/* Accepts NULL. */
void lexicon_free(struct lexicon *lexicon);

/* The symbol of a word, or NO_SYMBOL. */
uint32_t lexicon_symbol(const struct lexicon *lexicon, struct span word);

/* The symbol of a word that is `plain` but for its accents, or NO_SYMBOL. */
uint32_t lexicon_symbol_unaccented(const struct lexicon *lexicon, struct span plain);

/* Those of the lists that have the word as an entry by itself, of any class. Accepts NO_SYMBOL. */
uint64_t lexicon_traits(const struct lexicon *lexicon, uint32_t symbol);

/* Stores the symbols of the patterns, such as "tont*" and "*ción", that fit the word. */
size_t lexicon_affixes(const struct lexicon *lexicon, struct span word, uint32_t *symbols,
                       size_t room);

/* What a word so analysed offers to an edge's `classes`. */
static inline unsigned slot_classes(struct morphology morphology)
{
    bool non_finite = morphology.tense >= PARTICIPLE && morphology.tense <= GERUND;

    return 1U << morphology.class
        | (unsigned)non_finite << (SLOT_PARTICIPLE - PARTICIPLE + morphology.tense);
}

static inline bool edge_admits(const struct edge *edge, unsigned classes, bool is_form)
{
    return (edge->classes & classes) != 0 && (is_form || !edge->exact);
}

static inline size_t edge_hash(uint32_t from, uint32_t symbol)
{
    return ((uint64_t)from << 32 | symbol) * 0x9E3779B97F4A7C15U >> 36;
}

static inline size_t edge_bucket(const struct lexicon *lexicon, uint32_t from, uint32_t symbol)
{
    return edge_hash(from, symbol) & (lexicon->nbuckets - 1);
}

/* False means that no edge leaves the node, which is not ROOT, by the symbol. */
static inline bool edge_may_exist(const struct lexicon *lexicon, uint32_t from, uint32_t symbol)
{
    return sieve_passes(&lexicon->inner_edges, edge_hash(from, symbol));
}

/* Runs the statement after it for `each` edge that leaves a node by a symbol. */
#define FOR_EACH_EDGE(each, lexicon, node, by)                                                     \
    for (const struct edge *bucket_end_,                                                           \
         *(each) = lexicon_bucket(lexicon, node, by, &bucket_end_);                                \
         (each) < bucket_end_; (each)++)                                                           \
        if ((each)->from == (node) && (each)->symbol == (by))

static inline const struct edge *lexicon_bucket(const struct lexicon *lexicon, uint32_t node,
                                                uint32_t symbol, const struct edge **end)
{
    const uint32_t *bucket = &lexicon->buckets[edge_bucket(lexicon, node, symbol)];

    *end = lexicon->edges + bucket[1];
    return lexicon->edges + bucket[0];
}

#endif
