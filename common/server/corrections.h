/* Moderators' corrections, as JSON Lines that normalize reads for svmtrain --base:
 *
 *     {"text":"qué buen perro","label":0,"label.insult":0,"label.threat":null}
 *
 * The file is opened for each one, so it may be moved away at any time. */
#ifndef COMMON_SERVER_CORRECTIONS_H
#define COMMON_SERVER_CORRECTIONS_H

#include "common/base/error.h"
#include "common/base/span.h"
#include "include/bronca.h"

/* Creates the file, for its owner's eyes only. Refuses one that holds something else. */
MUST_USE bool corrections_check(const char *path, struct error *err);

/* `labels` has a value for each head, NaN where nothing was said. On success the line is on the
 * disk, and on failure none of it is. Any thread may call it. */
MUST_USE bool corrections_append(const char *path, struct span text,
                                 const struct bronca_model *model, const double *labels,
                                 struct error *err);

#endif
