/* Telling a binary label from classes, once all of its labels and predictions have been read. */
#ifndef COMMON_TOOLS_METRICS_QUESTION_H
#define COMMON_TOOLS_METRICS_QUESTION_H

#include "common/tools/metrics/answers.h"

/* Sets whether a question that has labels is binary, and numbers its classes in order. Fails if its
 * labels and predictions are of different kinds. `in` is the stream that they came from. */
MUST_USE bool question_settle(struct answers *answers, size_t which, const struct stream *in,
                              const char *prefix, struct error *err);

#endif
