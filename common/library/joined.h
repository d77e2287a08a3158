/* Two models of one task as one: a quick one reads every post, and a slow one only those in which
 * the quick one sees some chance of abuse. Their log odds are then averaged. */
#ifndef COMMON_LIBRARY_JOINED_H
#define COMMON_LIBRARY_JOINED_H

#include "common/learning/core/learner.h"

/* Takes both, and closes them if it fails. Their heads are all binary, and the slow one reads no
 * features and nothing that the quick one does not. NULL on failure. */
struct model *joined_model(struct model *quick, struct model *slow, struct error *err);

#endif
