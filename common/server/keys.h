/* The keys that clients may give, from a file that has one on each line. */
#ifndef COMMON_SERVER_KEYS_H
#define COMMON_SERVER_KEYS_H

#include "common/base/error.h"
#include "common/base/names.h"

/* Skips blank lines and those that start with #, and refuses a file without a key. No message
 * quotes the file. */
MUST_USE bool keys_read(struct names *keys, const char *path, struct error *err);

/* Its time does not depend on how much of a key was guessed. */
bool keys_include(const struct names *keys, struct span given);

#endif
