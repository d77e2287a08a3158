/* The networks as a trainer. */
#ifndef COMMON_LEARNING_NETWORKS_TRAINER_H
#define COMMON_LEARNING_NETWORKS_TRAINER_H

#include "common/learning/networks/model.h"

/* The settings and the base are borrowed. `base` is NULL, or a model that was opened in float32 and
 * whose architecture can_be_base. Close it with trainer_close. */
struct trainer *network_trainer_new(const struct architecture *architecture,
                                    const struct network_settings *settings,
                                    const struct network_model *base);

/* Call it once the model or the predictions are safely written. */
void network_trainer_remove_snapshots(struct trainer *trainer);

#endif
