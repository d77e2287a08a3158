/* A network in a file. bronca-model(5) lists the sections. */
#ifndef COMMON_LEARNING_NETWORKS_MODEL_H
#define COMMON_LEARNING_NETWORKS_MODEL_H

#include "common/learning/neural/network.h"

/* The network's branch is good for nothing but destroying afterwards. */
MUST_USE bool neural_model_save(const struct network *network, const struct names *feature_names,
                                const struct network_settings *settings, const char *path,
                                struct error *err);

/* The network points into the archive, so the struct must not move. */
struct neural_model {
    struct network network;
    struct names feature_names;
    struct archive archive;
};

MUST_USE bool neural_model_open(struct neural_model *model, const char *path,
                                enum precision precision, struct error *err);

/* Accepts a model that failed to open. */
void neural_model_close(struct neural_model *model);

#endif
