/* The readers behind vectors_open, one for each form of file. Each fills a struct that has only
 * its path and its mapped file. */
#ifndef COMMON_LEARNING_VECTORS_FORMS_H
#define COMMON_LEARNING_VECTORS_FORMS_H

#include "common/bytes/output.h"
#include "common/learning/vectors/vectors.h"

#define VECTORS_CURE "give a fastText .vec, .vec.gz or .bin file, or one made by embed --compile"

/* With a spool, an empty file, all the rows of a text form are parsed into it and mapped, so that
 * they need not fit in memory. */
struct vectors *vectors_open_spooling(const char *path, size_t max_words, struct output *spool,
                                      struct error *err);

MUST_USE bool vectors_read_text(struct vectors *vectors, size_t max_words, struct output *spool,
                                struct error *err);
MUST_USE bool vectors_read_binary(struct vectors *vectors, size_t max_words, struct error *err);
MUST_USE bool vectors_read_compiled(struct vectors *vectors, size_t max_words, struct error *err);

/* Parses one of the rows that vectors_read_text left as text. */
MUST_USE bool vectors_parse_row(const struct vectors *vectors, size_t number, float *row,
                                struct error *err);

MUST_USE bool vectors_take_fingerprint(struct vectors *vectors, struct error *err);

/* Refuses a shape beyond the limits. */
MUST_USE bool vectors_check_shape(const struct vectors *vectors, uint64_t count, uint64_t width,
                                  struct error *err);

#endif
