/* Many small allocations that never move, and are freed together. A zeroed struct is empty and
 * ready. */
#ifndef COMMON_BASE_ARENA_H
#define COMMON_BASE_ARENA_H

#include "common/base/span.h"

/* This many bytes after any allocation may be loaded. */
enum { ARENA_SLACK = 64 };

struct arena {
    struct arena_block *newest;
    size_t used, size; /* of that block */
};

/* Not zeroed; aligned to eight bytes. */
void *arena_take(struct arena *arena, size_t size);

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);

/* The copy is followed by a NUL. */
struct span arena_text(struct arena *arena, struct span text);

/* Frees every allocation, but keeps one block for the next. */
void arena_clear(struct arena *arena);

void arena_free(struct arena *arena);

#endif
