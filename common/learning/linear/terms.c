#include "common/learning/linear/terms.h"

#include "common/base/memory.h"
#include "common/language/text/visible.h"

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

ALWAYS_INLINE void add_views(struct gram_term *term, const struct post_token *token,
                             unsigned ignored, struct atom *cue)
{
    bool has_role = token->role != ROLE_NONE;
    const struct short_name *class = has_role ? &ROLE_NAMES[token->role] : &CLASS_NAMES[token->tag];
    struct atom *views = term->views;

    views[VIEW_LEMMA] = atom_of(token->lemma);
    views[VIEW_CLASS] = atom_of((struct span){class->text, class->len});
    if ((ignored & IGNORE_IDENTITIES) != 0 && token->role == ROLE_IDENTITY)
        views[VIEW_WORD] = views[VIEW_LEMMA] = atom_of(WITH_SLACK("<group>"));
    views[VIEW_OUTLINE] = views[role_is_loaded(token->role) ? VIEW_CLASS : VIEW_WORD];
    views[VIEW_CUE] = *cue;
    *cue = views[has_role ? VIEW_CLASS : VIEW_CUE];
}

void gram_terms_read(struct gram_terms *post, const struct post *words, enum token_source source,
                     unsigned ignored)
{
    const struct atom edge = atom_of(WITH_SLACK("<s>"));
    struct atom cue = edge;

    RESERVE(post->storage, post->capacity, words->ntokens + 2);
    struct gram_term *term = post->terms = post->storage + 1;

    for (uint32_t token = 0; token < words->ntokens; token++) {
        struct span word = words->tokens[token].word;

        if ((ignored & IGNORE_MENTIONS) != 0
            && (is(word, "@user") || is(word, "<link>") || is(word, EMOTE_STAND_IN)))
            continue;
        term->token = token;
        term->views[VIEW_WORD] = atom_of(word);
        if (source == TOKENS_ANALYSED)
            add_views(term, &words->tokens[token], ignored, &cue);
        /* So a sentence reads much the same alone, with a full stop, or among others. */
        if (ends_sentence(word))
            cue = term->views[VIEW_CLASS] = term->views[VIEW_OUTLINE] = edge;
        term++;
    }
    post->count = (size_t)(term - post->terms);
    for (int view = 0; view < NVIEWS; view++)
        post->terms[-1].views[view] = term->views[view] = edge;
}

void gram_terms_free(struct gram_terms *post)
{
    free(post->storage);
    *post = (struct gram_terms){0};
}
