/* A network as a model, and in a file. bronca-model(5) lists the sections. */
#ifndef COMMON_LEARNING_NETWORKS_MODEL_H
#define COMMON_LEARNING_NETWORKS_MODEL_H

#include "common/learning/core/learner.h"
#include "common/learning/neural/network.h"

struct network_model {
    struct model model;
    struct network network;
    const struct network_settings
        *settings;        /* if it was fitted; its trainer then owns the branch */
    struct texts anchors; /* posts whose scores further training should keep */
    float *expanded;      /* the values, if they were stored compressed and are wanted as floats */
    struct archive archive; /* if it was opened; the network points into it */
};

extern const struct learner NETWORK_LEARNER;

#define READY_ENCODER "models/default.encoder"

/* NULL on failure. Close it with model_close. */
struct model *network_model_open(const char *path, enum precision precision, struct error *err);

#endif
