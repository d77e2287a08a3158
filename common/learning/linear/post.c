#include "common/learning/linear/post.h"

#include "common/base/memory.h"

#define WITH_SLACK(literal) ((struct span){literal "0123456789abcdef", sizeof(literal) - 1})

ALWAYS_INLINE struct atom atom_of(struct span text)
{
    return (struct atom){atom_hash(text), text};
}

/* Compares the bytes first, thanks to the slack: unlike the length, they rarely match. */
ALWAYS_INLINE bool is(struct span entry, const char *literal)
{
    return memcmp(entry.data, literal, strlen(literal)) == 0 && entry.len == strlen(literal);
}

ALWAYS_INLINE bool ends_sentence(struct span word)
{
    char first = word.data[0];

    return first == '.' || first == '!' || first == '?' || is(word, "…");
}

/* Pronouns and negations say more as themselves than as their roles. */
ALWAYS_INLINE bool is_loaded(struct span role)
{
    return !is(role, "negation") && role.len > 3;
}

ALWAYS_INLINE void add_views(struct term *term, const struct words *words, unsigned ignored,
                             struct atom *cue)
{
    _Static_assert(LAYER_ROLE == LAYER_TAG + 1, "the class is picked without a branch");
    struct span role = words->layers[LAYER_ROLE][term->token];
    bool has_role = role.len > 1;
    struct atom *views = term->views;

    views[VIEW_LEMMA] = atom_of(words->layers[LAYER_LEMMA][term->token]);
    views[VIEW_CLASS] = atom_of(words->layers[LAYER_TAG + has_role][term->token]);
    if ((ignored & IGNORE_IDENTITIES) != 0 && is(role, "identity"))
        views[VIEW_WORD] = views[VIEW_LEMMA] = atom_of(WITH_SLACK("<group>"));
    views[VIEW_OUTLINE] = views[is_loaded(role) ? VIEW_CLASS : VIEW_WORD];
    views[VIEW_CUE] = *cue;
    *cue = views[has_role ? VIEW_CLASS : VIEW_CUE];
}

void svm_post_read(struct svm_post *post, const struct words *words, unsigned ignored)
{
    const struct atom edge = atom_of(WITH_SLACK("<s>"));
    struct atom cue = edge;

    RESERVE(post->storage, post->capacity, words->count + 2);
    struct term *term = post->terms = post->storage + 1;

    for (uint32_t token = 0; token < words->count; token++) {
        struct span word = words->layers[LAYER_WORD][token];

        if ((ignored & IGNORE_MENTIONS) != 0 && (is(word, "@user") || is(word, "<link>")))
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
