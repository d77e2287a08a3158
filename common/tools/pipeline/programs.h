/* Finding the programs that a pipeline names. */
#ifndef COMMON_TOOLS_PIPELINE_PROGRAMS_H
#define COMMON_TOOLS_PIPELINE_PROGRAMS_H

#include "common/tools/pipeline/pipeline.h"

/* A name with a slash starts from the pipeline file's folder. Any other is looked for beside the
 * running program, since other packages have a normalize too, and then on the PATH.
 * Returns NULL, or a path for the caller to free. */
char *program_find(const struct pipeline *pipeline, const char *name);

/* The path's last part if a shell would find the same program by it, else the path. */
const char *program_short_name(const char *path);

#endif
