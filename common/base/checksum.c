#include "common/base/checksum.h"

#include <libdeflate.h>

#include "common/base/memory.h"

/* Ten times as fast as zlib's, which matters since a model is checked at every start. */
uint32_t checksum(uint32_t so_far, struct span bytes)
{
    return libdeflate_crc32(so_far, bytes.data, bytes.len);
}

static struct span at_most(struct span bytes, size_t len)
{
    return (struct span){bytes.data, bytes.len < len ? bytes.len : len};
}

void block_sums_add(struct block_sums *table, struct span bytes)
{
    while (bytes.len > 0) {
        size_t filled = table->len % CHECKSUM_BLOCK;
        struct span piece = at_most(bytes, CHECKSUM_BLOCK - filled);
        uint32_t sum = 0;

        if (filled > 0) {
            table->sums.len -= sizeof sum;
            sum = load_u32(table->sums.data + table->sums.len);
        }
        sum = checksum(sum, piece);
        buffer_append(&table->sums, &sum, sizeof sum);
        table->len += piece.len;
        bytes = span_after(bytes, piece.len);
    }
}

struct block_guard *block_guard_new(struct span bytes, const uint32_t *sums, size_t nsums)
{
    if (nsums != (bytes.len + CHECKSUM_BLOCK - 1) / CHECKSUM_BLOCK)
        return NULL;

    struct block_guard *guard = allocate(1, sizeof *guard + nsums * sizeof *guard->checked);

    guard->bytes = bytes;
    guard->sums = sums;
    return guard;
}

void block_guard_check(struct block_guard *guard, const void *at, size_t len)
{
    if (guard == NULL || len == 0)
        return;

    size_t start = (uintptr_t)at - (uintptr_t)guard->bytes.data;

    if (start > guard->bytes.len || len > guard->bytes.len - start) {
        guard->damaged = true;
        return;
    }
    for (size_t block = start / CHECKSUM_BLOCK; block * CHECKSUM_BLOCK < start + len; block++) {
        struct span rest = span_after(guard->bytes, block * CHECKSUM_BLOCK);

        if (guard->checked[block])
            continue;
        if (checksum(0, at_most(rest, CHECKSUM_BLOCK)) != guard->sums[block])
            guard->damaged = true;
        guard->checked[block] = true;
    }
}
