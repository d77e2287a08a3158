/* The files that a plan reads, so that none is written over, and an experiment can record them.
 * Stages may be anybody's programs, so every argument that names a file is taken for one. */
#ifndef COMMON_TOOLS_PIPELINE_SOURCES_H
#define COMMON_TOOLS_PIPELINE_SOURCES_H

#include "common/tools/pipeline/plan.h"

/* Adds the pipeline file, and the regular files among the plan's arguments. */
void sources_of_plan(struct names *sources, const struct plan *plan,
                     const struct pipeline *pipeline);

/* Adds the files that umustats finds for itself, and those within the folders that the pipeline
 * names, such as the user's word lists and a checkpoint. */
void sources_in_folders(struct names *sources, const struct pipeline *pipeline);

/* Fails if writing `target` would replace one of the sources, or standard input, by any name. */
MUST_USE bool sources_spare(const struct names *sources, const char *target, struct error *err);

#endif
