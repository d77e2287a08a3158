#include "common/language/posts.h"

#include "common/base/memory.h"

/* A token's lemma and its typed form are most often its word. */
static struct span copy_unless(struct arena *arena, struct span text, struct span copied)
{
    return span_equal(text, copied) ? copied : arena_text(arena, text);
}

void posts_add(struct posts *posts, const struct post *post)
{
    _Static_assert((int)WORD_SLACK <= (int)ARENA_SLACK, "copies are padded like the originals");
    struct arena *arena = &posts->contents;
    struct feature_row features = post->features;
    struct post_token *tokens = arena_copy(arena, post->tokens, post->ntokens, sizeof *tokens);

    for (struct post_token *token = tokens; token < tokens + post->ntokens; token++) {
        token->word = arena_text(arena, token->word);
        token->lemma = copy_unless(arena, token->lemma, token->word);
        token->typed = copy_unless(arena, token->typed, token->word);
    }
    features.numbers = arena_copy(arena, features.numbers, features.count, sizeof(uint16_t));
    features.values = arena_copy(arena, features.values, features.count, sizeof(float));
    RESERVE(posts->items, posts->capacity, posts->count + 1);

    struct post *copy = &posts->items[posts->count++];

    *copy = *post;
    copy->raw = arena_text(arena, post->raw);
    copy->tokens = tokens;
    copy->features = features;
    if (post->nrulings > 0)
        copy->rulings = arena_copy(arena, post->rulings, post->nrulings, sizeof *post->rulings);
}

void posts_clear(struct posts *posts)
{
    posts->count = 0;
    arena_clear(&posts->contents);
}

void posts_free(struct posts *posts)
{
    free(posts->items);
    arena_free(&posts->contents);
    *posts = (struct posts){0};
}
