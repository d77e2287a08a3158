#include "common/svm/post.h"

#include "common/base/hash.h"
#include "common/base/memory.h"

ALWAYS_INLINE struct atom atom_of(struct span text)
{
    return (struct atom){hash_span(text), text};
}

ALWAYS_INLINE bool ends_sentence(struct span word)
{
    char first = word.data[0];

    return first == '.' || first == '!' || first == '?' || span_equal(word, SPAN("…"));
}

/* Pronouns and negations say more as themselves than as their roles. */
ALWAYS_INLINE bool is_loaded(struct span role)
{
    return role.len > 3 && !span_equal(role, SPAN("negation"));
}

ALWAYS_INLINE void add_views(struct term *term, const struct words *words, unsigned ignored,
                             struct atom *cue)
{
    struct span role = words->layers[LAYER_ROLE][term->token];
    bool has_role = role.len > 1;
    struct atom *views = term->views;

    views[VIEW_LEMMA] = atom_of(words->layers[LAYER_LEMMA][term->token]);
    views[VIEW_CLASS] = atom_of(has_role ? role : words->layers[LAYER_TAG][term->token]);
    if ((ignored & IGNORE_IDENTITIES) != 0 && span_equal(role, SPAN("identity")))
        views[VIEW_WORD] = views[VIEW_LEMMA] = atom_of(SPAN("<group>"));
    views[VIEW_OUTLINE] = views[is_loaded(role) ? VIEW_CLASS : VIEW_WORD];
    views[VIEW_CUE] = *cue;
    if (has_role)
        *cue = views[VIEW_CLASS];
}

void svm_post_read(struct svm_post *post, const struct words *words, unsigned ignored)
{
    const struct atom edge = atom_of(SPAN("<s>"));
    struct atom cue = edge;

    RESERVE(post->storage, post->capacity, words->count + 2);
    struct term *term = post->terms = post->storage + 1;

    for (uint32_t token = 0; token < words->count; token++) {
        struct span word = words->layers[LAYER_WORD][token];

        if ((ignored & IGNORE_MENTIONS) != 0
            && (span_equal(word, SPAN("@user")) || span_equal(word, SPAN("<link>"))))
            continue;
        term->token = token;
        term->views[VIEW_WORD] = atom_of(word);
        if (words->source == WORDS_FROM_UMUSTATS)
            add_views(term, words, ignored, &cue);
        /* So a sentence reads much the same alone, with a full stop, or among others. */
        if (ends_sentence(word))
            cue = term->views[VIEW_CLASS] = term->views[VIEW_OUTLINE] = edge;
        term++;
    }
    post->count = (size_t)(term - post->terms);
    for (int view = 0; view < NVIEWS; view++)
        post->terms[-1].views[view] = term->views[view] = edge;
}

void svm_post_free(struct svm_post *post)
{
    free(post->storage);
    *post = (struct svm_post){0};
}
