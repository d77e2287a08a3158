#include "common/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>

#include "common/base/notice.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static void *or_exit(void *memory)
{
    if (memory == NULL)
        give_up("out of memory; use less data or raise the limit");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return or_exit(calloc(count > 0 ? count : 1, size));
}

void *allocate_untouched(size_t count, size_t size)
{
    if (count > SIZE_MAX / 2 / size)
        return or_exit(NULL);
    /* On small pages, a large array is slow to fault in, and slow to read at random. */
    size_t alignment = count * size >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    size_t bytes = ((count > 0 ? count : 1) * size + alignment - 1) / alignment * alignment;
    void *items = or_exit(aligned_alloc(alignment, bytes));

    if (alignment == HUGE_PAGE)
        madvise(items, bytes, MADV_HUGEPAGE); /* only a hint */
    return items;
}

void *allocate_aligned(size_t count, size_t size)
{
    return memset(allocate_untouched(count, size), 0, count * size);
}

void *reallocate(void *items, size_t count, size_t size)
{
    return or_exit(reallocarray(items, count > 0 ? count : 1, size));
}

char *string_from(struct span text)
{
    return memcpy(allocate(text.len + 1, 1), text.data, text.len);
}

char *string_printf(const char *format, ...)
{
    char *string = NULL;
    va_list args;

    va_start(args, format);
    int len = vasprintf(&string, format, args);
    va_end(args);
    return or_exit(len < 0 ? NULL : string);
}
