/* One thread's use of a network: these are the members of struct learner of the same names. */
#ifndef COMMON_LEARNING_NETWORKS_SCORER_H
#define COMMON_LEARNING_NETWORKS_SCORER_H

#include "common/learning/core/learner.h"

void *network_open_context(const struct model *model);
void network_close_context(void *context);
void network_score(void *context, const struct post *posts, size_t count, double *scores);

void network_explain(void *context, const struct post *posts, size_t i, size_t output,
                     struct explanation *explanation);

#endif
