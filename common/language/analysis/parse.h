/* A post, analysed: each token with its repaired word, lemma, class and inflection. */
#ifndef COMMON_LANGUAGE_ANALYSIS_PARSE_H
#define COMMON_LANGUAGE_ANALYSIS_PARSE_H

#include "common/language/analysis/word_cache.h"
#include "common/language/text/visible.h"

enum { TEXT_SLACK = 64 };

/* Whose words they are. */
enum voice {
    VOICE_OWN,
    VOICE_REPORTED, /* "dicen que ..." */
    VOICE_QUOTED,   /* word for word */
};

/* A token in its place. */
struct term {
    struct span typed;
    struct word *word;
    struct reading *reading;
    struct morphology morphology; /* the reading's */
    uint32_t quirks;              /* the word's, and this occurrence's */
    struct typing typing;
    uint8_t kind; /* enum token_kind */
    bool opens_sentence;

    /* Left for common/features to fill. */
    uint8_t role;
    uint8_t voice;
    uint8_t rule, rule_length; /* the enum rule that covers it, and how many terms that has */
    bool excused;              /* an insult inside a harmless idiom */
    uint64_t traits;           /* of the lists that it is in, alone or as part of a phrase */
};

struct parse {
    struct span text;
    /* terms[-1] and terms[count] are there too, as boundaries: blank words of class PUNCT. */
    struct term *terms;
    size_t count;
    bool has_gaps;         /* the typed text of some term may hold white space */
    bool knows_quotations; /* the terms inside quotation marks have been given their voice */
    uint32_t serial;       /* differs from every word's last_post at first */
};

/* What is known of Spanish. Once open it never changes, so threads share it. */
struct spanish {
    struct dictionary dictionary;
    struct tagger tagger;
    struct lexicon *lexicon;
};

/* Loads our own lists and then those in `directories`, and maps the table of forms. Without a
 * tagger, which only its trainer can do without, terms are left unread. */
MUST_USE bool spanish_open(struct spanish *spanish, struct arguments directories, const char *rules,
                           bool with_tagger, struct error *err);

/* Accepts a zeroed struct, and one that failed to open. */
void spanish_close(struct spanish *spanish);

/* One thread's caches. */
struct analyser {
    const struct spanish *spanish;
    struct word_cache cache;
    struct tokens tokens;
    struct term *room;
    size_t capacity;
    struct parse post;
};

/* One of `nthreads`, which share the posts and the memory. */
struct analyser analyser_new(const struct spanish *spanish, size_t nthreads);
void analyser_free(struct analyser *analyser);

/* TEXT_SLACK bytes after the text must be readable, as they are after a stream's cell. The post
 * borrows the text, and is valid until the next call. */
struct parse *analyse(struct analyser *analyser, struct span text);

/* The steps of analyse. */

/* Makes a term of each token, but joins the letters of "p u t o" and splits #CamelCase. */
void gather_terms(struct analyser *analyser, struct span text);

/* Adds one term after the others, which may move. */
struct term *append_term(struct analyser *analyser, const struct token *token);

/* Parts words that were run together, and joins fragments and groups of figures. */
void regroup_terms(struct analyser *analyser);

/* Chooses each term's reading. */
void disambiguate(const struct tagger *tagger, struct parse *post);

/* What the tagger is told of a term, and the classes among which it may choose. */
unsigned describe_to_tagger(const struct term *term, struct tagger_context *context);

static inline struct span term_form(const struct term *term)
{
    return reading_form(term->word, term->reading);
}

static inline struct span term_lemma(const struct term *term)
{
    return reading_lemma(term->word, term->reading);
}

static inline bool term_is(const struct term *term, unsigned classes)
{
    return has_class(term->morphology, classes);
}

/* What rates are per: words, hashtags and figures, but not mentions, links or emoji. */
static inline bool term_is_word(const struct term *term)
{
    return term->kind <= TOKEN_NUMBER;
}

/* Full stops, ellipses, and closing marks of exclamation and question. */
static inline bool term_ends_sentence(const struct term *term)
{
    struct span mark = word_spelling(term->word);

    return term->kind == TOKEN_PUNCTUATION && mark.len > 0
        && (mark.data[0] == '.' || mark.data[0] == '!' || mark.data[0] == '?'
            || span_starts(mark, "…"));
}

#endif
