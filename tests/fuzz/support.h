/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_SUPPORT_H
#define TESTS_FUZZ_SUPPORT_H

#include "common/base/buffer.h"
#include "common/bytes/output.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a regular file, in memory, that holds these bytes until the next call of this
 * function or the next one. */
const char *fuzz_path(const void *data, size_t size);

/* The same, with the checksums put right if the bytes are an archive. */
const char *fuzz_sealed_path(const void *data, size_t size);

/* An output into memory. One is open at a time. */
struct output fuzz_output_open(void);

/* Closes it, and returns the whole records written to it. The caller frees them. */
struct buffer fuzz_output_close(struct output *out);

/* Reports a fault unless the condition holds. */
#define fuzz_require(condition) ((condition) ? (void)0 : __builtin_trap())

#endif
