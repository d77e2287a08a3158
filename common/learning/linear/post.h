/* A post as the SVM reads it: a row of terms, each seen in several views.
 *
 *     word     tú    eres  un   idiota
 *     lemma    tú    ser   uno  idiota
 *     class    you   you   DET  insult.you    the role if there is one, else the tag
 *     outline  tú    eres  un   insult.you    the word, but the role for a loaded word
 *     cue      <s>   you   you  you           the last role earlier in the sentence */
#ifndef COMMON_LEARNING_LINEAR_POST_H
#define COMMON_LEARNING_LINEAR_POST_H

#include "common/base/hash.h"
#include "common/learning/core/words.h"

enum view { VIEW_WORD, VIEW_LEMMA, VIEW_CLASS, VIEW_OUTLINE, VIEW_CUE, NVIEWS };

/* What is left unread. Models store these bits. */
enum {
    IGNORE_MENTIONS = 1,   /* mentions and links are no terms */
    IGNORE_IDENTITIES = 2, /* every neutral word for a group reads the same */
    IGNORE_ALL = 3,
};

enum { POST_LAYERS = LAYER_BIT(LAYER_LEMMA) | LAYER_BIT(LAYER_TAG) | LAYER_BIT(LAYER_ROLE) };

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

struct term {
    struct atom views[NVIEWS];
    uint32_t token; /* its place among the words */
};

/* Meant to be reused from post to post. A zeroed struct is empty and ready. */
struct svm_post {
    struct term *terms; /* terms[-1] and terms[count] stand for the edges */
    size_t count;
    struct term *storage;
    size_t capacity;
};

/* The post is valid as long as the words are. Words from text alone have only VIEW_WORD. */
void svm_post_read(struct svm_post *post, const struct words *words, unsigned ignored);

void svm_post_free(struct svm_post *post);

#endif
