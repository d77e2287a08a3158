/* The one door for users' files: any of them in, the stream out. See normalize(1). */
#ifndef COMMON_FORMATS_INPUT_NORMALIZE_H
#define COMMON_FORMATS_INPUT_NORMALIZE_H

#include "common/bytes/output.h"
#include "common/formats/records/options.h"

/* Writes one header, then the records of each file in turn. npaths > 0; "-" is standard input. */
MUST_USE bool normalize(char *const *paths, size_t npaths, const struct input_options *options,
                        struct output *out, struct error *err);

#endif
