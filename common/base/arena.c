#include "common/base/arena.h"

#include "common/base/memory.h"

enum { BLOCK_SIZE = 128 * 1024, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *older;
    char bytes[];
};

void *arena_take(struct arena *arena, size_t size)
{
    size += -size % ALIGNMENT;
    if (arena->newest == NULL || size > arena->size - arena->used) {
        size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        struct arena_block *block = allocate(1, sizeof *block + room + ARENA_SLACK);

        block->older = arena->newest;
        *arena = (struct arena){block, 0, room};
    }
    arena->used += size;
    return arena->newest->bytes + arena->used - size;
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_take(arena, count * size);

    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

struct span arena_text(struct arena *arena, struct span text)
{
    char *copy = memcpy(arena_take(arena, text.len + 1), text.data, text.len);

    copy[text.len] = '\0';
    return (struct span){copy, text.len};
}

static void free_blocks(struct arena_block *block)
{
    while (block != NULL) {
        struct arena_block *older = block->older;

        free(block);
        block = older;
    }
}

void arena_clear(struct arena *arena)
{
    if (arena->newest == NULL)
        return;
    free_blocks(arena->newest->older);
    arena->newest->older = NULL;
    arena->used = 0;
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->newest);
    *arena = (struct arena){0};
}
