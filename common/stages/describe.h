/* A model's settings and weights, as a stream with the columns kind, name and value. */
#ifndef COMMON_STAGES_DESCRIBE_H
#define COMMON_STAGES_DESCRIBE_H

#include "common/learning/linear/model.h"

/* Lists the `limit` strongest features and as many n-grams, or all if that is 0. */
void svm_describe(const struct svm_model *model, size_t limit, bool with_header,
                  struct buffer *out);

#endif
