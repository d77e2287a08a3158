/* Allocation that cannot fail. Sizes that input could inflate are checked against stated limits
 * before they get here, so running out means the machine is full: these functions say so and
 * exit with status 1. Everything is released with free(). */
#ifndef COMMON_BASE_MEMORY_H
#define COMMON_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#include "common/base/compiler.h"
#include "common/base/span.h"

#define NEVER_NULL __attribute__((returns_nonnull)) MUST_USE

/* count zeroed items. */
NEVER_NULL void *allocate(size_t count, size_t size);

/* The same, starting on a cache line, for vector loops. */
NEVER_NULL void *allocate_aligned(size_t count, size_t size);

/* Aligned but not zeroed, so it takes up memory only as it is filled. */
NEVER_NULL void *allocate_untouched(size_t count, size_t size);

/* Items beyond the old length are not zeroed. */
NEVER_NULL void *reallocate(void *items, size_t count, size_t size);

NEVER_NULL char *string_from(struct span text);
NEVER_NULL char *string_printf(const char *format, ...) PRINTF_LIKE(1);

/* Makes room for `needed` items in the array `items`, doubling its size_t `capacity`. */
#define RESERVE(items, capacity, needed)                                                           \
    do {                                                                                           \
        if ((needed) > (capacity)) {                                                               \
            (capacity) = (needed) > 2 * (capacity) ? (needed) : 2 * (capacity);                    \
            (items) = reallocate(items, capacity, sizeof *(items));                                \
        }                                                                                          \
    } while (0)

#endif
