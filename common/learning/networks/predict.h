/* Adds a network's verdict to each row of a stream. Rows are scored in batches, but a batch never
 * waits for a row that has not arrived. */
#ifndef COMMON_LEARNING_NETWORKS_PREDICT_H
#define COMMON_LEARNING_NETWORKS_PREDICT_H

#include "common/learning/core/verdict.h"
#include "common/learning/networks/model.h"

MUST_USE bool neural_predict(const struct neural_model *model, struct stream *in,
                             const struct verdict_options *options, size_t nthreads,
                             struct output *out, struct error *err);

#endif
