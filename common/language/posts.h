/* Copies of posts, which outlive what they were made from. A zeroed struct is empty and ready. */
#ifndef COMMON_LANGUAGE_POSTS_H
#define COMMON_LANGUAGE_POSTS_H

#include "common/base/arena.h"
#include "common/language/post.h"

struct posts {
    struct post *items;
    size_t count, capacity;
    struct arena contents;
};

void posts_add(struct posts *posts, const struct post *post);

/* Forgets the posts but keeps some of the memory. */
void posts_clear(struct posts *posts);

void posts_free(struct posts *posts);

#endif
