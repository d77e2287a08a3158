/* CRC-32, as in gzip: of a run of bytes, and of each block of a file too large to check whole. */
#ifndef COMMON_BASE_CHECKSUM_H
#define COMMON_BASE_CHECKSUM_H

#include <stdatomic.h>

#include "common/base/buffer.h"

/* Part of the format of archives. It is one page, so a check reads no more than the use does. */
enum { CHECKSUM_BLOCK = 4096 };

/* Start with 0. */
uint32_t checksum(uint32_t so_far, struct span bytes);

/* A u32 for each block of the bytes that were added. A zeroed struct is empty and ready. */
struct block_sums {
    struct buffer sums;
    size_t len; /* of all that was added */
};

void block_sums_add(struct block_sums *table, struct span bytes);

/* Checks each block of some bytes when it is first used, by any number of threads. */
struct block_guard {
    struct span bytes;
    const uint32_t *sums;
    atomic_bool damaged; /* once any block has failed */
    atomic_bool checked[];
};

/* Borrows both. NULL if the sums are not one a block. Release it with free. */
struct block_guard *block_guard_new(struct span bytes, const uint32_t *sums, size_t nsums);

/* Declares a use of these bytes, which lie among the guard's. Does nothing with a NULL guard. */
void block_guard_check(struct block_guard *guard, const void *at, size_t len);

#endif
