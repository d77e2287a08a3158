/* A post as the SVM reads it: a row of terms, each seen in several views.
 *
 *     word     tú    eres  un   idiota
 *     lemma    tú    ser   uno  idiota
 *     class    you   you   DET  insult.you    the role if there is one, else the tag
 *     outline  tú    eres  un   insult.you    the word, but the role for a loaded word
 *     cue      <s>   you   you  you           the last role earlier in the sentence */
#ifndef COMMON_LEARNING_LINEAR_TERMS_H
#define COMMON_LEARNING_LINEAR_TERMS_H

#include "common/base/hash.h"
#include "common/language/post.h"

enum gram_view { VIEW_WORD, VIEW_LEMMA, VIEW_CLASS, VIEW_OUTLINE, VIEW_CUE, NVIEWS };

/* Models store these bits. */
enum {
    IGNORE_MENTIONS = 1,   /* mentions, links and custom emotes are no terms */
    IGNORE_IDENTITIES = 2, /* every neutral word for a group reads the same */
    IGNORE_TAGS = 4,       /* every tag reads the same */
    IGNORE_LEMMAS = 8,     /* the word stands for its lemma */
    IGNORE_REPEATS = 16,   /* a word said over and over counts twice */
    IGNORE_ALL = 31,
};

/* How a model reads tokens. Plain ones give only VIEW_WORD. */
struct gram_reading {
    enum token_source source;
    unsigned ignored;
    uint64_t unread_roles; /* a bit for each role that counts as none */
};

_Static_assert(NROLES <= 64, "a role is a bit");

struct atom {
    uint64_t hash;
    struct span text;
};

/* Needs WORD_SLACK readable bytes after the text, and in return takes no branch on the length of
 * an ordinary word. */
ALWAYS_INLINE uint64_t atom_hash(struct span text)
{
    static const uint64_t kept_then_dropped[4] = {UINT64_MAX, UINT64_MAX};

    if (text.len > 16)
        return hash_span(text);

    const char *mask = (const char *)kept_then_dropped + 16 - text.len;

    return hash_mix(hash_mix(load_u64(text.data) & load_u64(mask), text.len),
                    load_u64(text.data + 8) & load_u64(mask + 8));
}

struct gram_term {
    struct atom views[NVIEWS];
    uint32_t token; /* its place among the words */
};

/* Meant to be reused from post to post. */
struct gram_terms {
    struct gram_term *terms; /* terms[-1] and terms[count] stand for the edges */
    size_t count;
    struct gram_term *storage;
    size_t capacity;
    struct gram_reading reading;
    struct atom edge, group, classes[NCLASSES + NROLES];
};

void gram_terms_start(struct gram_terms *terms, struct gram_reading reading);

/* The terms are valid as long as the post is. */
void gram_terms_read(struct gram_terms *terms, const struct post *post);

void gram_terms_free(struct gram_terms *terms);

#endif
