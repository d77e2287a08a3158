/* Zip, zstd, xz and bzip2, through libarchive. It is loaded only when such a file comes, since
 * with the libraries that it needs it takes longer to load than normalize takes to start. */
#ifndef COMMON_BYTES_UNPACK_H
#define COMMON_BYTES_UNPACK_H

#include "common/base/names.h"
#include "common/bytes/source.h"

/* Past the first EXPANSION_FREE bytes, a file may give at most EXPANSION_MAX times its size. */
enum { EXPANSION_MAX = 1000, EXPANSION_FREE = 256 * 1024 * 1024, ZIP_MAX_MEMBERS = 1 << 20 };

/* Both read `file`, which is borrowed, from its first byte, and return NULL on failure. A zip is
 * read from its end, so one that comes through a pipe is copied to a temporary file first. */
struct unpacker *unpacker_open_stream(struct source *file, struct error *err);
struct unpacker *unpacker_open_zip(struct source *file, struct error *err);

/* Accepts NULL. */
void unpacker_close(struct unpacker *unpacker);

/* The paths of a zip's files. */
const struct names *unpacker_members(const struct unpacker *zip);

/* Goes to the start of the file with this path. */
MUST_USE bool unpacker_select(struct unpacker *zip, struct span path, struct error *err);

/* Adds a block to `out`, or marks it as ended. */
MUST_USE bool unpacker_fill(struct unpacker *unpacker, struct source *out, struct error *err);

/* Counts bytes that were made from the unpacked ones against the limit on expansion. */
MUST_USE bool unpacker_charge(struct unpacker *unpacker, size_t count, struct error *err);

#endif
