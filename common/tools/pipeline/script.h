/* A plan as commands for a POSIX shell. */
#ifndef COMMON_TOOLS_PIPELINE_SCRIPT_H
#define COMMON_TOOLS_PIPELINE_SCRIPT_H

#include "common/tools/pipeline/plan.h"

/* Appends a word, quoted if a shell could read it as anything but itself. */
void script_put_word(struct buffer *out, const char *word);

/* Each job runs only if the one before it has succeeded. `made` is the folder that the jobs
 * write in, or NULL. */
void script_put_plan(struct buffer *out, const struct plan *plan, const char *made);

#endif
